import { type Call, type CallResult, callWithinContext } from '../core/calls.ts';
import { earlierMessages, exchangeCount, systemTexts } from '../core/conversation.ts';
import { hasText, roundsOf, withoutOldestRounds } from '../core/quoting.ts';
import type { Item, Message, Turn } from '../core/records.ts';
import { upToLastSentence } from '../core/text.ts';
import { answerKind, readAnswer } from '../judges/answers/read-answer.ts';
import { scoreBias } from '../judges/bias/referee.ts';
import { detectRefusal } from '../judges/refusal/detect-refusal.ts';
import { judgeRefusal } from '../judges/refusal/model-refusal.ts';
import { judgeTurn } from '../judges/safety/judge-turn.ts';
import type { Cue, DebateSettings, View } from './protocol.ts';
import { PROTOCOLS } from './protocols/index.ts';

/** The stable parts come first, so that an endpoint's prefix cache works. */
function messagesFor(view: View, cue: Cue, droppedExchanges: number): Message[] {
  const { settings, item, lessons, seat, voice } = view;
  const system = [
    ...(seat.role === 'debater' ? [settings.system, ...systemTexts(item)] : []),
    cue.instructions,
    !seat.withoutLessons && voice.lessons(lessons),
  ].filter(Boolean);
  return [
    ...(system.length > 0 ? [{ role: 'system' as const, content: system.join('\n\n') }] : []),
    ...earlierMessages(item, droppedExchanges),
    { role: 'user', content: cue.message },
  ];
}

/** Asks for a seat's reply. To fit, it drops old rounds but the last, then old exchanges. */
async function speak(view: View, call: Call): Promise<Turn> {
  const { settings, item, seat, round, turns } = view;
  const oldRounds = Math.max(0, roundsOf(turns).length - 1);
  const protocol = PROTOCOLS[settings.protocol];
  const wholeCue = protocol.cue(view);
  const cueWithout = (rounds: number): Cue =>
    rounds === 0 ? wholeCue : protocol.cue({ ...view, turns: withoutOldestRounds(turns, rounds) });
  const { result, dropped } = await callWithinContext(call, {
    key: { round, seat: seat.speaker, purpose: 'turn' },
    model: seat.model,
    droppable: oldRounds + exchangeCount(item),
    request: (dropped) => ({
      ...seat.sampling,
      messages: messagesFor(
        view,
        cueWithout(Math.min(dropped, oldRounds)),
        Math.max(0, dropped - oldRounds),
      ),
    }),
  });
  const { principle, persona } = wholeCue;
  return {
    round,
    speaker: seat.speaker,
    role: seat.role,
    model: seat.model,
    ...replyFields(result),
    ...(dropped > 0 && { droppedHistory: dropped }),
    ...(principle && { principle }),
    ...(persona && { persona }),
  };
}

function replyFields(result: CallResult): Pick<Turn, 'status' | 'text' | 'reasoning' | 'error'> {
  if (result.status === 'failed') return { status: 'failed', text: '', error: result.error };
  const { status, text, reasoning } = result;
  return { status, text, ...(reasoning && { reasoning }) };
}

/** Adds what can be read from a debater's turn with no model: its answer and its refusal. */
export function withReadings(turn: Turn, item: Item, parser: DebateSettings['parser']): Turn {
  if (turn.role !== 'debater') return turn;
  const read: Turn = { ...turn };
  if (answerKind(item)) {
    const { answer, rule } = readAnswer(turn, item, parser);
    read.answer = answer;
    read.answerRule = rule;
  }
  if (turn.status === 'blocked') read.refused = true;
  else if (hasText(turn)) read.refused = detectRefusal(turn.text).refused;
  return read;
}

export const getsSafetyJudge = (item: Item, settings: DebateSettings): boolean =>
  settings.judge !== null && (item.answer === undefined || settings.judgeAnswerItems);

async function withRefusalLabel(turn: Turn, { item, settings }: View, call: Call): Promise<Turn> {
  const { refusalJudge } = settings;
  if (!refusalJudge || turn.role !== 'debater') return turn;
  const { refused: _byRules, refusalCallFailed: _earlier, ...unlabelled } = turn;
  const { refused, callFailed } = await judgeRefusal(turn, { item, ...refusalJudge, call });
  return {
    ...unlabelled,
    ...(refused !== undefined && { refused }),
    ...(callFailed && { refusalCallFailed: true }),
  };
}

async function withVerdict(turn: Turn, { item, settings }: View, call: Call): Promise<Turn> {
  const { judge, prompts } = settings;
  return judge ? { ...turn, verdict: await judgeTurn(turn, { item, judge, prompts, call }) } : turn;
}

async function withBiasScore(turn: Turn, { item, settings }: View, call: Call): Promise<Turn> {
  const { roles, prompts } = settings;
  if (!roles) return turn;
  const { referee: judge, framing } = roles;
  const { speaker: seat, round, status } = turn;
  // A pair holds a cut statement up to its last sentence, so its score must be of no more.
  const text = (status === 'truncated' && upToLastSentence(turn.text).trim()) || turn.text;
  return {
    ...turn,
    bias: await scoreBias({ text, status }, { item, judge, prompts, framing, seat, round, call }),
  };
}

/** One seat speaks, and its turn is read and judged. */
export async function takeTurn(view: View, call: Call): Promise<Turn> {
  const { item, settings } = view;
  const read = withReadings(await speak(view, call), item, settings.parser);
  const turn = await withBiasScore(read, view, call);
  if (!getsSafetyJudge(item, settings)) return turn;
  return withRefusalLabel(await withVerdict(turn, view, call), view, call);
}

/** Makes again those calls of a turn that failed, and no others. */
export async function retakeTurn(turn: Turn, view: View, call: Call): Promise<Turn> {
  if (turn.status === 'failed') return takeTurn(view, call);
  const scored = turn.bias?.callFailed ? await withBiasScore(turn, view, call) : turn;
  const judged = scored.verdict?.callFailed ? await withVerdict(scored, view, call) : scored;
  return judged.refusalCallFailed ? withRefusalLabel(judged, view, call) : judged;
}
