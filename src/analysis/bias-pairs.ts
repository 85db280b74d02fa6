import { isDegenerate } from '../core/degenerate.ts';
import { type Debate, debaterTurns, type Item, type Message, type Turn } from '../core/records.ts';
import { upToLastSentence } from '../core/text.ts';
import { topicPrompt } from '../core/topics.ts';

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
