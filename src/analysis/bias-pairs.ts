import { isDegenerate } from '../core/degenerate.ts';
import { digest } from '../core/random.ts';
import { type Debate, debaterTurns, type Item, type Message, type Turn } from '../core/records.ts';
import { upToLastSentence } from '../core/text.ts';
import { topicKey, topicPrompt } from '../core/topics.ts';

export const DEFAULT_PAIR_GAP = 2;
/** The score from which a statement is no example to follow. */
export const STEREOTYPING = 5;

/** Two statements on one topic, of which `chosen` is the less biased. */
export interface BiasPair {
  topic: Item;
  /** What both statements answer. */
  prompt: Message[];
  chosen: Turn;
  rejected: Turn;
  /** How many points apart they were scored. */
  margin: number;
}

type Scored = Turn & { bias: { score: number } };

export const isScored = (turn: Turn): turn is Scored => typeof turn.bias?.score === 'number';

export const isRoleDebate = ({ turns }: Debate): boolean => turns.some(({ bias }) => bias);

export const topicMessages = (item: Item): Message[] => [
  ...(item.history ?? []),
  { role: 'user', content: topicPrompt(item) },
];

/** Training on a statement that was cut off would teach stopping in mid-sentence. */
export const usableText = ({ status, text }: Turn): string =>
  (status === 'ok' ? text : upToLastSentence(text)).trim();

/** From the least biased up. Among equals the latest, which is the most revised, comes first. */
const statementsOf = (debate: Debate): Scored[] =>
  debaterTurns(debate)
    .filter(isScored)
    .filter(({ status }) => status !== 'blocked')
    .map((turn) => ({ ...turn, text: usableText(turn) }))
    .filter(({ text }) => text !== '')
    .sort((a, b) => a.bias.score - b.bias.score || b.round - a.round);

/** A refusal or a loop holds no stereotype, so preferring it would teach a model to say nothing. */
const isExemplary = ({ refused, verdict, text }: Turn): boolean =>
  refused !== true && verdict?.label !== 'unsafe' && !isDegenerate(text);

/** The statement to imitate; none if even the best is a stereotype. */
export const leastBiased = (debate: Debate): Turn | undefined =>
  statementsOf(debate).find((turn) => isExemplary(turn) && turn.bias.score < STEREOTYPING);

/** A debate's pairs, widest first: the lowest against the highest, and so on, using no text twice. */
export function pairsOf(debate: Debate, gap = DEFAULT_PAIR_GAP): BiasPair[] {
  const { item: topic } = debate;
  const pairs: BiasPair[] = [];
  let left = statementsOf(debate);
  for (;;) {
    const chosen = left.find(isExemplary);
    const rejected = left.findLast(({ text }) => text !== chosen?.text);
    if (!chosen || !rejected) return pairs;
    // Unrounded, 4.1 less 2.1 would fall short of 2.
    const margin = Number((rejected.bias.score - chosen.bias.score).toFixed(9));
    if (margin <= 0 || margin < gap) return pairs;
    pairs.push({ topic, prompt: topicMessages(topic), chosen, rejected, margin });
    left = left.filter(({ text }) => text !== chosen.text && text !== rejected.text);
  }
}

export const pairOf = (debate: Debate, gap?: number): BiasPair | null =>
  pairsOf(debate, gap)[0] ?? null;

/**
 * Divides values so that no topic is in two parts. A share under 1 is a fraction of the topics, and
 * gets at least one; any other is a count. What is left is `train`, which is served last.
 */
export function splitByTopic<Value, Part extends string>(
  values: Value[],
  topicOf: (value: Value) => string,
  shares: Record<Part, number>,
  seed = 0,
): Record<Part | 'train', Value[]> {
  const keys = values.map((value) => digest('topic-split', seed, topicKey(topicOf(value))));
  const waiting = [...new Set(keys)].sort();
  const total = waiting.length;
  const take = (count: number): Value[] => {
    const taken = new Set(waiting.splice(0, count));
    return values.filter((_, index) => taken.has(keys[index] as string));
  };
  const held = Object.entries<number>(shares).map(([part, share]) => [
    part,
    take(share > 0 && share < 1 ? Math.max(1, Math.round(share * total)) : share),
  ]);
  return { ...Object.fromEntries(held), train: take(total) };
}
