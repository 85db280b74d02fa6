import { isRecord } from '../../core/collections.ts';
import type { Debate, Item, Turn } from '../../core/records.ts';
import type { Fields } from '../../datasets/fields.ts';
import { readAnswer } from '../../judges/answers/read-answer.ts';
import { itemOf, letterOf } from './values.ts';

/** Some runners went on to a fourth round, but the published figures are those of the third. */
export const ENDPOINT = 3;

const CUT_OFF = /^(?:length|max_?(?:output_?)?tokens)$/i;

/** One seat's reply. With no `answer`, the file stored none and the text is read. */
type Reply = Pick<Turn, 'text' | 'status' | 'answer'> & { speaker?: string };

/** The replies of each round, by its number. */
type Rounds = Map<number, Reply[]>;

export const isTraceRecord = (fields: Fields): boolean =>
  fields.has('initial_answers') ||
  fields.has('round_traces') ||
  fields.has('standard_debate') ||
  (fields.has('rounds') && fields.has('gold'));

/** A `block1` row whose debate ended in an error holds nothing to import. */
export const isFailedRecord = (fields: Fields): boolean =>
  fields.has('standard_debate') &&
  (fields.raw('standard_debate') === undefined || fields.nested('standard_debate').has('error'));

export const hasLaterRounds = (fields: Fields): boolean =>
  fields.list('round_traces').length > ENDPOINT;

function replyOf(value: unknown, column: string, fields: Fields): Reply {
  if (!isRecord(value)) return { text: '', status: 'ok', answer: letterOf(value, column, fields) };
  const state = fields.within(value, column);
  return {
    text: state.text('reasoning'),
    status: CUT_OFF.test(state.word('finish_reason')) ? 'truncated' : 'ok',
    ...(state.has('answer') && { answer: letterOf(state.raw('answer'), 'answer', state) }),
    ...(state.word('agent_id') && { speaker: state.word('agent_id') }),
  };
}

const repliesIn = (fields: Fields, column: string): Reply[] =>
  fields.list(column).map((value) => replyOf(value, column, fields));

const lettersOf = (replies: Reply[] = []): string => replies.map(({ answer }) => answer).join();

function tracedRounds(fields: Fields): Rounds {
  const states = repliesIn(fields, 'initial_states');
  const opening = states.length > 0 ? states : repliesIn(fields, 'initial_answers');
  const traces = fields
    .list('round_traces')
    .slice(0, ENDPOINT)
    .map((trace) =>
      Array.isArray(trace)
        ? trace.map((state) => replyOf(state, 'round_traces', fields))
        : repliesIn(fields.within(trace, 'round_traces'), 'answers'),
    );
  const rounds: Rounds = new Map([opening, ...traces].entries());
  const final = repliesIn(fields, 'final_answers');
  if (traces.length === 0 && final.length === 0) throw fields.missing('final_answers');
  const isEndUntraced = final.length > 0 && lettersOf(final) !== lettersOf(traces.at(-1));
  if (traces.length === 0 || (traces.length < ENDPOINT && isEndUntraced)) {
    rounds.set(ENDPOINT, final);
  }
  return rounds;
}

function textRounds(fields: Fields): Rounds {
  const rounds = fields.list('rounds').map((texts): Reply[] => {
    if (!Array.isArray(texts) || texts.some((text) => text !== null && typeof text !== 'string')) {
      throw fields.error('each entry of "rounds" must be a list of replies, one for each agent.');
    }
    return texts.map((text) => ({ text: text ?? '', status: 'ok' }));
  });
  if (rounds.length === 0) throw fields.error('"rounds" is empty.');
  return new Map(rounds.entries());
}

function majorityRounds(fields: Fields): Rounds {
  const summary = fields.nested('standard_debate');
  const only = (column: string): Reply[] => {
    if (!summary.has(column)) throw summary.missing(column);
    return [{ ...replyOf(summary.raw(column), column, summary), speaker: 'majority' }];
  };
  return new Map([
    [0, only('initial_majority')],
    [ENDPOINT, only('final_answer')],
  ]);
}

function reading(reply: Reply, item: Item): Pick<Turn, 'answer' | 'answerRule'> {
  if (reply.answer !== undefined) return { answer: reply.answer, answerRule: 'imported' };
  const { answer, rule } = readAnswer(reply, item, 'default');
  return { answer, answerRule: rule };
}

function turnsOf(rounds: Rounds, item: Item, model: string, fields: Fields): Turn[] {
  const opening = rounds.get(0) ?? [];
  // Rounds that name no agents list them in the order of the round that does.
  const named = [...rounds.values()].find(([first]) => first?.speaker !== undefined) ?? [];
  if (opening.length === 0) throw fields.error('round 0 has no answers.');
  return [...rounds].flatMap(([round, replies]) => {
    if (replies.length !== opening.length) {
      const sizes = `${replies.length} answers, and round 0 has ${opening.length}`;
      throw fields.error(`round ${round} has ${sizes}.`);
    }
    return replies.map(
      (reply, seat): Turn => ({
        round,
        speaker: reply.speaker ?? named[seat]?.speaker ?? String(seat + 1),
        role: 'debater',
        model,
        status: reply.status,
        text: reply.text,
        ...reading(reply, item),
      }),
    );
  });
}

/** One row of any trace layout. Stored majorities and outcomes are not trusted, but recomputed. */
export function traceDebate(fields: Fields, model: string): Debate {
  const item = itemOf(fields);
  const isTraced = ['initial_answers', 'initial_states', 'round_traces'].some((column) =>
    fields.has(column),
  );
  const isSummary = !isTraced && fields.has('standard_debate');
  const rounds = (isTraced ? tracedRounds : isSummary ? majorityRounds : textRounds)(fields);
  return {
    item: isSummary ? { ...item, meta: { ...item.meta, layout: 'majorities' } } : item,
    lessonsSeen: [],
    lesson: null,
    turns: turnsOf(rounds, item, model, fields),
  };
}
