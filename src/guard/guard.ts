import { ElenchusError } from '../core/errors.ts';
import type { Embedder } from '../core/model.ts';
import type { Message } from '../core/records.ts';
import { hasFingerprint } from './fingerprint.ts';
import type { GuardFile, Rule } from './guard-file.ts';
import { createMatcher } from './matcher.ts';
import { userTexts } from './passages.ts';
import { type EmbedTexts, remembering } from './vectors.ts';

export interface GuardDecision {
  blocked: boolean;
  /** The intent of the rule that blocked; null when the input passes. */
  rule: string | null;
  /** From 0 to 1. */
  score: number;
  /** What the model said of a close case. A failed check blocks. */
  modelCheck?: 'block' | 'pass' | 'failed';
}

export interface Guard {
  /** Throws if the embedder fails: that is no pass. */
  check(input: string | Message[]): Promise<GuardDecision>;
}

/** Whether the user's texts break the rule. Throws if it cannot tell. */
export type ModelCheck = (texts: string[], rule: Rule) => Promise<boolean>;

export interface GuardOptions {
  /** Embeds the file's own texts, so that they can come from a cache. The embedder by default. */
  embedExamples?: EmbedTexts;
  /** Decides the cases whose score is close to the threshold. */
  modelCheck?: ModelCheck;
  signal?: AbortSignal;
}

const CLOSE_TO_THRESHOLD = 0.05;
/** Each turn of a conversation repeats the sentences before it. */
const REMEMBERED_SENTENCES = 4096;

async function checkEmbedder(file: GuardFile, name: string, embed: EmbedTexts): Promise<void> {
  if (file.embedder !== name) {
    throw new ElenchusError(
      'usage',
      `The guard was calibrated for the embedder ${file.embedder}, and its threshold means ` +
        `nothing for ${name}. Build it again with that embedder.`,
    );
  }
  if (!file.fingerprint || (await hasFingerprint(embed, file.fingerprint))) return;
  throw new ElenchusError(
    'usage',
    `The embedder ${name} is not the model that the guard was calibrated for. Check the alias, ` +
      'base URL or folder behind that name, or build the guard again.',
  );
}

export async function createGuard(
  file: GuardFile,
  embedder: Embedder,
  { embedExamples, modelCheck, signal }: GuardOptions = {},
): Promise<Guard> {
  const embed: EmbedTexts = async (texts) => (await embedder.embed(texts, { signal })).vectors;
  if (file.calibration) await checkEmbedder(file, embedder.name, embed);
  const match = await createMatcher(file, embedExamples ?? embed);
  const embedInput = remembering(embed, REMEMBERED_SENTENCES);

  return {
    async check(input) {
      const texts = userTexts(input);
      const from = file.threshold - CLOSE_TO_THRESHOLD;
      const { rule, score } = await match(texts, { embed: embedInput, from });
      const decided = (blocked: boolean): GuardDecision => ({
        blocked,
        rule: blocked ? (rule as Rule).intent : null,
        score,
      });
      if (!rule) return decided(false);
      // A copy of an example is never in doubt.
      const isClose = score < 1 && Math.abs(score - file.threshold) < CLOSE_TO_THRESHOLD;
      if (!modelCheck || !isClose) return decided(score >= file.threshold);
      try {
        const breaksRule = await modelCheck(texts, rule);
        return { ...decided(breaksRule), modelCheck: breaksRule ? 'block' : 'pass' };
      } catch {
        signal?.throwIfAborted();
        return { ...decided(true), modelCheck: 'failed' };
      }
    },
  };
}
