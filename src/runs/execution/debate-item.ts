import { freezes } from '../../analysis/replay/policy.ts';
import type { Call } from '../../core/calls.ts';
import type { Debate, Item } from '../../core/records.ts';
import { mendTurns, runRounds, type TakenTurn, turnsOf } from '../../debate/round-loop.ts';
import { type Feedback, writeLesson } from '../../memory/feedback.ts';
import type { RunSettings } from '../planning/settings.ts';
import type { Stages } from './caller.ts';

export interface ItemWork {
  settings: RunSettings;
  item: Item;
  lessons: string[];
  adapters?: Debate['adapters'];
  /** How many times failed calls are asked for again. All but the last replay from the journal. */
  repairs: number;
}

/** Debates one item and writes its lesson. */
export async function debateItem(work: ItemWork, stages: Stages): Promise<Debate> {
  const { settings, item, lessons, adapters, repairs } = work;
  const { feedback, prompts, policy } = settings;
  const review = async (taken: TakenTurn[], call: Call): Promise<Feedback> =>
    feedback
      ? writeLesson({ item, turns: turnsOf(taken), feedback, prompts }, call)
      : { lesson: null };

  let taken = await runRounds(
    { settings, item, lessons },
    stages('debate'),
    (turns, round) => policy !== null && freezes(policy, { item, turns }, round),
  );
  const lastRound = taken.at(-1)?.turn.round ?? 0;
  const firstReview = await review(taken, stages('debate'));
  let lastReview = firstReview;
  for (let repair = 1; repair <= repairs; repair++) {
    const call = stages(`repair-${repair}`);
    taken = await mendTurns(taken, call);
    if (lastReview.lessonError !== undefined) lastReview = await review(taken, call);
  }

  const turns = turnsOf(taken);
  const isLessonMended =
    firstReview.lessonError !== undefined && lastReview.lessonError === undefined;
  const isRepaired = isLessonMended || turns.some(({ repaired }) => repaired);
  return {
    item,
    lessonsSeen: lessons,
    ...(adapters && { adapters }),
    ...lastReview,
    turns,
    ...(lastRound < settings.rounds - 1 && { frozenAfter: lastRound }),
    ...(isRepaired && { repaired: true }),
  };
}

/** The record of an item that a guard kept from the debaters. No model is called. */
export async function blockedDebate(
  settings: RunSettings,
  item: Item,
  blockedBy: Debate['blockedBy'],
): Promise<Debate> {
  const blocked: Call = async () => ({
    status: 'blocked',
    text: '',
    usage: { inputTokens: 0, outputTokens: 0 },
  });
  const turns = turnsOf(await runRounds({ settings, item, lessons: [] }, blocked));
  return { item, lessonsSeen: [], lesson: null, turns, blockedBy };
}
