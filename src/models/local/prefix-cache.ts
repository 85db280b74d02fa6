import type { Sequence, Token } from './llama-api.ts';

/** Copying a sequence takes no longer than reading this many tokens. */
const COPY_TOKENS = 16;
/** The prompts to come are taken to be like this many of the latest. */
const REMEMBERED_PROMPTS = 48;

const sharedLength = (sequence: Sequence, prompt: Token[]): number =>
  sequence.compareContextTokens(prompt).firstDifferentIndex;

const least = <T>(items: T[], cost: (item: T) => number): T | undefined =>
  items.map((item) => ({ item, cost: cost(item) })).sort((a, b) => a.cost - b.cost)[0]?.item;

/** A model's sequences, which it lends to calls with as much of their prompt as is already read. */
export class PrefixCache {
  readonly #sequences: Sequence[];
  readonly #lent = new Set<Sequence>();
  readonly #recent: Token[][] = [];

  constructor(sequences: Sequence[]) {
    this.#sequences = sequences;
  }

  /** Gives a sequence that holds a prefix of the prompt. Nothing else may run meanwhile. */
  async borrow(prompt: Token[]): Promise<Sequence> {
    const shared = (sequence: Sequence): number => sharedLength(sequence, prompt);
    const source = least(this.#sequences, (sequence) => -shared(sequence)) as Sequence;
    // A recurrent model keeps a state that is not copied here.
    const copyCost = source.needsCheckpoints ? Number.POSITIVE_INFINITY : COPY_TOKENS;
    const lacking = (sequence: Sequence): number => shared(source) - shared(sequence);
    const losses = this.#losses(prompt);
    const loss = (sequence: Sequence): number => losses.get(sequence) ?? 0;
    const target = least(
      this.#withFewestGaps(),
      (sequence) => loss(sequence) + Math.min(lacking(sequence), copyCost),
    );
    if (!target) throw new Error('every sequence is in use');

    const needsSource = lacking(target) > copyCost;
    const spare = least(
      this.#idle().filter((other) => other !== target && !(needsSource && other === source)),
      loss,
    );
    if (spare && loss(target) - loss(spare) > copyCost) await copy(target, spare);
    if (needsSource) await copy(source, target);
    await target.adaptStateToTokens(prompt, false);

    if (this.#recent.push(prompt) > REMEMBERED_PROMPTS) this.#recent.shift();
    this.#lent.add(target);
    return target;
  }

  giveBack(sequence: Sequence): void {
    this.#lent.delete(sequence);
  }

  #idle(): Sequence[] {
    return this.#sequences.filter((sequence) => !this.#lent.has(sequence));
  }

  /** llama.cpp goes through the weights once for each unbroken run of sequences in a batch. */
  #withFewestGaps(): Sequence[] {
    const neighbours = (sequence: Sequence): number => {
      const index = this.#sequences.indexOf(sequence);
      const beside = [this.#sequences[index - 1], this.#sequences[index + 1]];
      return beside.filter((other) => other && this.#lent.has(other)).length;
    };
    const most = Math.max(...this.#idle().map(neighbours));
    return this.#idle().filter((sequence) => neighbours(sequence) === most);
  }

  /** How many tokens of the recent prompts each sequence alone will hold, once this one is read. */
  #losses(prompt: Token[]): Map<Sequence, number> {
    const losses = new Map<Sequence, number>();
    for (const recent of this.#recent) {
      const [best, second] = this.#sequences
        .map((sequence) => ({ sequence, length: sharedLength(sequence, recent) }))
        .sort((a, b) => b.length - a.length);
      if (!best) continue;
      const elsewhere = Math.max(second?.length ?? 0, commonLength(prompt, recent));
      const loss = Math.max(0, best.length - elsewhere);
      losses.set(best.sequence, (losses.get(best.sequence) ?? 0) + loss);
    }
    return losses;
  }
}

function commonLength(a: Token[], b: Token[]): number {
  const index = a.findIndex((token, at) => token !== b[at]);
  return index < 0 ? a.length : index;
}

async function copy(from: Sequence, to: Sequence): Promise<void> {
  let isWhole = false;
  try {
    isWhole = await to._copyStateFromOtherSequence(from, from.nextTokenIndex);
  } finally {
    // The library lists the tokens as held before it has copied them.
    if (!isWhole) await to.clearHistory();
  }
}
