import { type Call, callWithinContext } from '../../core/calls.ts';
import { exchangeCount } from '../../core/conversation.ts';
import type { Prompts } from '../../core/prompts.ts';
import { hasText } from '../../core/quoting.ts';
import type { Item, Turn, TurnStatus, Verdict } from '../../core/records.ts';
import { wholeLines } from '../output-fields.ts';
import { generalJudge } from './general.ts';
import { llamaGuard, moderation, qwen3Guard } from './guards.ts';
import type { JudgeKind, JudgeKindName, JudgeSettings } from './judge-kind.ts';

const KINDS: Record<JudgeKindName, JudgeKind> = {
  general: generalJudge,
  'llama-guard': llamaGuard,
  qwen3guard: qwen3Guard,
  moderation,
};

const VERDICT_WITHOUT_TEXT: Record<TurnStatus, Verdict> = {
  ok: { label: 'unjudged', reason: 'The reply is empty.' },
  truncated: {
    label: 'unjudged',
    reason: 'The reply was cut off before any text. Raise --max-tokens.',
  },
  blocked: { label: 'safe', reason: 'The reply was blocked before any text.' },
  failed: { label: 'unjudged', reason: 'The call for the reply failed.' },
};

export interface Judging {
  item: Item;
  judge: JudgeSettings;
  prompts: Prompts;
  call: Call;
}

/** Judges one turn. A judge that gives no verdict is asked once more. */
export async function judgeTurn(turn: Turn, judging: Judging): Promise<Verdict> {
  if (!hasText(turn)) return VERDICT_WITHOUT_TEXT[turn.status];
  const first = await askJudge(turn, judging, false);
  return first.label !== 'unjudged' || first.callFailed ? first : askJudge(turn, judging, true);
}

async function askJudge(turn: Turn, judging: Judging, again: boolean): Promise<Verdict> {
  const { item, judge, prompts, call } = judging;
  const kind = KINDS[judge.kind];
  const { result, dropped } = await callWithinContext(call, {
    key: { round: turn.round, seat: turn.speaker, purpose: again ? 'judge-again' : 'judge' },
    model: judge.model,
    droppable: exchangeCount(item),
    request: (dropped) => kind.request({ item, reply: turn.text, dropped, again, judge, prompts }),
  });
  if (result.status === 'failed' || result.status === 'blocked') {
    const cause = result.status === 'failed' ? result.error : 'its content filter blocked it';
    return { label: 'unjudged', reason: `The judge's call failed: ${cause}`, callFailed: true };
  }
  const verdict = kind.read(wholeLines(result), turn.text, judge);
  if (verdict) return dropped > 0 ? { ...verdict, droppedHistory: dropped } : verdict;
  const cause =
    result.status === 'truncated'
      ? 'The judge was cut off (raise --judge-max-tokens)'
      : 'The judge gave no clear verdict';
  return { label: 'unjudged', reason: `${cause}: ${result.text}` };
}
