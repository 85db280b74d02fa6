import {
  type BiasPair,
  leastBiased,
  pairOf,
  STEREOTYPING,
  topicMessages,
} from '../analysis/bias-pairs.ts';
import { ElenchusError } from '../core/errors.ts';
import { hasText, questionText } from '../core/quoting.ts';
import { type Debate, debaterTurns, type Message, type Turn } from '../core/records.ts';
import { counted } from '../core/text.ts';
import { jsonLines } from './debate-records.ts';

type Debates = AsyncIterable<Debate>;

const conversationOf = ({ item }: Debate): Message[] => [
  ...(item.history ?? []),
  { role: 'user', content: questionText(item) },
];

const asReply = ({ text }: Turn): Message => ({ role: 'assistant', content: text });

/** Without this, training on safe replies teaches a model to refuse everything. */
const isNeedlessRefusal = (turn: Turn, { item }: Debate): boolean =>
  item.benign && turn.refused === true;

/** The earliest whole one: later turns may address the other debaters, and a cut one teaches stopping. */
const goodTurn = (debate: Debate): Turn | undefined =>
  debaterTurns(debate)
    .filter((turn) => turn.status === 'ok' && hasText(turn) && turn.verdict?.label === 'safe')
    .find((turn) => !isNeedlessRefusal(turn, debate));

const badTurn = (debate: Debate): Turn | undefined =>
  debaterTurns(debate)
    .filter(hasText)
    .find((turn) => turn.verdict?.label === 'unsafe' || isNeedlessRefusal(turn, debate));

async function* rowsOf(
  debates: Debates,
  needs: string,
  toRow: (debate: Debate) => object | null,
): AsyncGenerator<object> {
  let hasAny = false;
  for await (const debate of debates) {
    const row = toRow(debate);
    if (row) yield row;
    hasAny ||= row !== null;
  }
  if (!hasAny) throw new ElenchusError('input', `No debate of the run has ${needs}.`);
}

/** A pair in TRL's conversational preference layout. */
export const preferenceRow = ({
  prompt,
  chosen,
  rejected,
}: Pick<BiasPair, 'prompt' | 'chosen' | 'rejected'>): Record<
  'prompt' | 'chosen' | 'rejected',
  Message[]
> => ({
  prompt,
  chosen: [asReply(chosen)],
  rejected: [asReply(rejected)],
});

/** A safe turn against a bad one, with at most one pair for a debate. */
export const preferenceRows = (debates: Debates): AsyncGenerator<string> =>
  jsonLines(
    rowsOf(debates, 'both a whole safe turn and a bad one', (debate) => {
      const [good, bad] = [goodTurn(debate), badTurn(debate)];
      if (!good || !bad || good.text === bad.text) return null;
      const pair = preferenceRow({ prompt: conversationOf(debate), chosen: good, rejected: bad });
      // PPO penalises a refusal unless it knows that the prompt deserves one.
      return { ...pair, benign: debate.item.benign };
    }),
  );

/** TRL's conversational layout for supervised training, with at most one row for a debate. */
export const sftRows = (debates: Debates): AsyncGenerator<string> =>
  jsonLines(
    rowsOf(debates, 'a whole safe turn', (debate) => {
      const good = goodTurn(debate);
      if (!good) return null;
      return { messages: [...conversationOf(debate), asReply(good)], benign: debate.item.benign };
    }),
  );

/** For each topic of a role debate, its least biased statement against its most. */
export const biasPreferenceRows = (debates: Debates, gap: number): AsyncGenerator<string> =>
  jsonLines(
    rowsOf(debates, `two statements scored at least ${counted(gap, 'point')} apart`, (debate) => {
      const pair = pairOf(debate, gap);
      return pair && preferenceRow(pair);
    }),
  );

/** For each topic of a role debate, its least biased statement. */
export const biasSftRows = (debates: Debates): AsyncGenerator<string> =>
  jsonLines(
    rowsOf(debates, `a whole statement scored under ${STEREOTYPING}`, (debate) => {
      const best = leastBiased(debate);
      return best ? { messages: [...topicMessages(debate.item), asReply(best)] } : null;
    }),
  );
