// The part of node-llama-cpp that Elenchus calls. It is no dependency, so its own types are not here.

export type Token = number;

export interface LlamaModule {
  getLlama(options: Record<string, unknown>): Promise<Llama>;
  getGbnfGrammarForGbnfJsonSchema(schema: unknown, options: { allowNewLines: boolean }): string;
  LlamaGrammarEvaluationState: new (options: { model: LlamaModel; grammar: object }) => object;
  Template: new (source: string) => ChatTemplate;
}

export interface ChatTemplate {
  render(variables: Record<string, unknown>): string;
}

export interface Llama {
  /** Read again before each batch. */
  maxThreads: number;
  /** The physical cores that are fast enough to be worth using. */
  readonly cpuMathCores: number;
  loadModel(options: { modelPath: string; loadSignal?: AbortSignal }): Promise<LlamaModel>;
  createGrammar(options: { grammar: string }): Promise<object>;
}

export interface LlamaModel {
  readonly trainContextSize: number;
  readonly gpuLayers: number;
  readonly tokens: {
    bos: Token | null;
    bosString: string | null;
    eosString: string | null;
    shouldPrependBosToken: boolean;
  };
  readonly fileInfo: {
    metadata: {
      tokenizer: { chat_template?: string; ggml: { tokens: string[]; token_type?: number[] } };
    };
  };
  readonly fileInsights: {
    estimateContextResourceRequirements(options: {
      contextSize: number;
      modelGpuLayers: number;
      batchSize: number;
      includeGraphOverhead: boolean;
      swaFullCache: boolean;
    }): { cpuRam: number; gpuVram: number };
  };
  tokenize(text: string, specialTokens: boolean, options?: 'trimLeadingSpace'): Token[];
  detokenize(tokens: Token[]): string;
  createContext(options: Record<string, unknown>): Promise<{ getSequence(): Sequence }>;
  dispose(): Promise<void>;
}

/** The attention cache of one text. */
export interface Sequence {
  readonly nextTokenIndex: number;
  /** Its state cannot simply be cut short, as with recurrent layers. */
  readonly needsCheckpoints: boolean;
  compareContextTokens(tokens: Token[]): { firstDifferentIndex: number };
  adaptStateToTokens(tokens: Token[], allowShift: boolean): Promise<void>;
  clearHistory(): Promise<void>;
  /** Internal to the library, whose version is pinned. */
  _copyStateFromOtherSequence(other: Sequence, upToTokenIndex: number): Promise<boolean>;
  evaluateWithoutGeneratingNewTokens(tokens: Token[]): Promise<void>;
  evaluate(tokens: Token[], options: Record<string, unknown>): AsyncGenerator<Token, void>;
}

/** What one sequence has waiting for the next batch. */
export interface BatchItem {
  tokens: Token[];
  evaluationPriority: number;
}
