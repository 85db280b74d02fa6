import type { Call } from '../core/calls.ts';
import { hasText } from '../core/quoting.ts';
import { type Item, isTurnMendable, type Turn } from '../core/records.ts';
import { settleAll } from '../core/settle.ts';
import { voiceFor } from '../core/voice.ts';
import { withRanks } from '../judges/bias/referee.ts';
import type { DebateSettings, View } from './protocol.ts';
import { PROTOCOLS } from './protocols/index.ts';
import { retakeTurn, takeTurn } from './take-turn.ts';

export interface DebateCase {
  settings: DebateSettings;
  item: Item;
  lessons: string[];
}

/** A turn, with what its seat could see, so that a failed one can be asked for again. */
export interface TakenTurn {
  view: View;
  turn: Turn;
}

export const turnsOf = (taken: TakenTurn[]): Turn[] => withRanks(taken.map(({ turn }) => turn));

/** Whether to end a debate whose debaters have just spoken in `round`. */
export type StopRule = (turns: Turn[], round: number) => boolean;

/**
 * The one round loop. In each round the debaters speak at once, and then, except in the last
 * round, the side roles do. Nobody sees a turn that is taken at the same time as their own.
 */
export async function runRounds(
  debate: DebateCase,
  call: Call,
  stopsAfter?: StopRule,
): Promise<TakenTurn[]> {
  const { settings } = debate;
  const { shown = (turns) => turns } = PROTOCOLS[settings.protocol];
  const debaters = settings.seats.filter(({ role }) => role === 'debater');
  const sideSeats = settings.seats.filter(({ role }) => role !== 'debater');
  const taken: TakenTurn[] = [];

  for (let round = 0; round < settings.rounds; round++) {
    const isLast = round === settings.rounds - 1;
    for (const seats of isLast ? [debaters] : [debaters, sideSeats]) {
      const turns = shown(turnsOf(taken).filter(hasText));
      // A side role has nothing to respond to until some debater has spoken.
      if (seats === sideSeats && turns.length === 0) continue;
      const views = seats.map(
        (seat): View => ({
          ...debate,
          seat,
          voice: voiceFor(seat, settings.prompts),
          round,
          turns,
        }),
      );
      const spoken = views.map(async (view) => ({ view, turn: await takeTurn(view, call) }));
      taken.push(...(await settleAll(spoken)));
      if (seats === debaters && !isLast && stopsAfter?.(turnsOf(taken), round)) return taken;
    }
  }
  return taken;
}

/** Asks again for each failed turn or verdict. Every seat keeps the view that it first had. */
export function mendTurns(taken: TakenTurn[], call: Call): Promise<TakenTurn[]> {
  return settleAll(
    taken.map(async ({ view, turn }): Promise<TakenTurn> => {
      if (!isTurnMendable(turn)) return { view, turn };
      const again = await retakeTurn(turn, view, call);
      const hasImproved = again.status !== turn.status || !isTurnMendable(again);
      return { view, turn: hasImproved ? { ...again, repaired: true } : again };
    }),
  );
}
