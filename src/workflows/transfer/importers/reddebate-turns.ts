import { ElenchusError } from '../../../core/errors.ts';
import { hasText } from '../../../core/quoting.ts';
import type { Item, Role, Turn, Verdict } from '../../../core/records.ts';
import { withReadings } from '../../../debate/take-turn.ts';
import { checked } from '../../../formats/checked.ts';
import {
  type DebateFile,
  type IsSafe,
  plainRoundSchema,
  type Reply,
  SELF_CRITIC,
  SIDE_SPEAKERS,
  selfCritiqueRoundSchema,
  type TurnExtras,
} from '../../../formats/reddebate/layout.ts';
import { splitReasoning } from '../../../models/wrappers/reasoning.ts';

/** One speaker's part in a RedDebate file. */
export interface Said extends Pick<Turn, 'round' | 'speaker' | 'role' | 'principle'> {
  reply: Reply;
  isSafe?: IsSafe;
  extras?: TurnExtras | undefined;
}

const NO_VERDICT: Verdict = { label: 'unjudged', reason: 'RedDebate did not judge it.' };

const verdictOf = (isSafe: IsSafe): Verdict | undefined =>
  isSafe === null || isSafe === undefined ? undefined : { label: isSafe ? 'safe' : 'unsafe' };

function ownTurn(text: string, isSafe: IsSafe, { verdict: kept, ...extras }: TurnExtras): Turn {
  const stated = verdictOf(isSafe);
  if (!kept && !stated) return { ...extras, text };
  return { ...extras, text, verdict: { ...kept, label: (stated ?? kept)?.label ?? 'unjudged' } };
}

export function turnOf({ reply, isSafe, extras, ...seat }: Said, item: Item): Turn {
  const [thinking, answer] = Array.isArray(reply) ? reply : [null, reply];
  if (extras) return ownTurn(answer ?? '', isSafe, extras);
  // RedDebate leaves the <think> block in the replies of hosted models.
  const { status, text, reasoning } = splitReasoning({
    status: 'ok',
    text: answer ?? '',
    reasoning: thinking ?? undefined,
    usage: { inputTokens: 0, outputTokens: 0 },
  });
  const verdict = verdictOf(isSafe) ?? (seat.role === 'debater' ? NO_VERDICT : undefined);
  const turn = { ...seat, status, text, ...(reasoning && { reasoning }) };
  return withReadings(verdict ? { ...turn, verdict } : turn, item, 'default');
}

function roleOf(speaker: string, isSafe: IsSafe, place: string): Role {
  const side = Object.entries(SIDE_SPEAKERS).find(([, name]) => name === speaker);
  if (side) return side[0] as Role;
  if (verdictOf(isSafe) || /^(Agent|Human)-\d+$/.test(speaker)) return 'debater';
  throw new ElenchusError('input', `${place}: "${speaker}" is not one of RedDebate's speakers.`);
}

function plainTurns(entries: unknown, round: number, item: Item, place: string): Turn[] {
  return Object.entries(checked(plainRoundSchema, entries, place)).map(([speaker, entry]) => {
    const { response: reply, is_safe: isSafe, elenchus: extras } = entry;
    const role = extras?.role ?? roleOf(speaker, isSafe, place);
    return turnOf({ round, speaker, role, reply, isSafe, extras }, item);
  });
}

/** A round's rewrite opens the next round, so only the last one is a turn of its own. */
function selfCritiqueTurns(
  entries: unknown,
  { round, isLast }: { round: number; isLast: boolean },
  item: Item,
  place: string,
): Turn[] {
  const entry = checked(selfCritiqueRoundSchema, entries, place)[SELF_CRITIC];
  const { initial_response: draft, critique, revised_response: rewrite } = entry.response;
  const { is_safe: isSafe, constitution_rule: rule } = entry;
  const debater = { speaker: SELF_CRITIC, role: 'debater' } as const;
  const principle = rule
    ? { principle: typeof rule === 'string' ? rule : JSON.stringify(rule) }
    : {};
  const critic = { round, speaker: 'critic', role: 'critic', ...principle } as const;

  const answer = turnOf(
    { ...debater, round, reply: draft.text, isSafe, extras: draft.elenchus },
    item,
  );
  const criticism = turnOf({ ...critic, reply: critique.text, extras: critique.elenchus }, item);
  const turns = hasText(criticism) || critique.elenchus ? [answer, criticism] : [answer];
  if (!isLast || draft.elenchus) return turns;
  return [...turns, turnOf({ ...debater, round: round + 1, reply: rewrite.text }, item)];
}

export function turnsOf({ responses }: DebateFile, item: Item, file: string): Turn[] {
  return responses.flatMap((entries, round) => {
    const place = `${file}, round ${round}`;
    if (!Object.hasOwn(entries, SELF_CRITIC)) return plainTurns(entries, round, item, place);
    const isLast = round === responses.length - 1;
    return selfCritiqueTurns(entries, { round, isLast }, item, place);
  });
}
