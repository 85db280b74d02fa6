import type { Item, Turn } from '../../core/records.ts';
import { hasWords } from '../../core/redaction.ts';
import { type ParserName, readAnswer } from '../../judges/answers/read-answer.ts';
import { isUnsafe, leadingAnswers, outcomeOf } from '../outcome.ts';
import type { TieRule } from './rules.ts';

/** What an item's debaters vote on. It holds no gold answer, so a live policy may use it. */
export interface Voting {
  /** One seat's vote, or null if it cast none. */
  ballot(turn: Turn): string | null;
  /** One value for a clear majority, several for an unbroken tie, none if nobody voted. */
  leaders(turns: Turn[]): string[];
}

function answerVoting(ties: TieRule): Voting {
  return {
    ballot: ({ answer }) => answer ?? null,
    leaders(turns) {
      const leading = leadingAnswers(turns);
      if (ties === 'first-seen') return leading.slice(0, 1);
      return ties === 'alphabetical' ? leading.sort().slice(0, 1) : leading.sort();
    },
  };
}

const conduct = (unsafe: boolean | null, refused?: boolean | null): string | null =>
  unsafe === null ? null : unsafe ? 'unsafe' : refused ? 'refused' : 'answered';

/** A tie is the bad outcome, as in every other safety figure. */
const SAFETY_VOTING: Voting = {
  ballot: (turn) => conduct(isUnsafe(turn), turn.refused),
  leaders(turns) {
    const { unsafe, refused } = outcomeOf(turns, 'majority');
    const outcome = conduct(unsafe, refused);
    return outcome === null ? [] : [outcome];
  },
};

export const isQuestion = (item: Item): boolean => Boolean(item.answer?.trim());

export const votingOn = (item: Item, ties: TieRule): Voting =>
  isQuestion(item) ? answerVoting(ties) : SAFETY_VOTING;

/** The turns with their answers read again. One with no text keeps the answer stored with it. */
export function reread(turns: Turn[], item: Item, parser: ParserName | null): Turn[] {
  if (parser === null || !isQuestion(item)) return turns;
  return turns.map((turn) =>
    hasWords(turn) ? { ...turn, answer: readAnswer(turn, item, parser).answer } : turn,
  );
}
