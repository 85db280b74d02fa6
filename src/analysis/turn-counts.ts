import { hasText } from '../core/quoting.ts';
import type { Debate, TurnStatus } from '../core/records.ts';

/** What happened to a run's turns and lessons, apart from how they were judged. */
export class TurnCounts {
  readonly statuses: Record<TurnStatus, number> = { ok: 0, truncated: 0, blocked: 0, failed: 0 };
  readonly lessons = { written: 0, failed: 0, unusable: 0, itemsThatSawAny: 0 };
  /** By version, how many debates were held with an adapter. */
  readonly adapterUses = new Map<number, number>();
  debates = 0;
  /** Debates in which a turn or the lesson could not be had. */
  failedDebates = 0;
  repaired = 0;
  shortened = 0;
  /** Debaters' turns with text on which a refusal judge failed or was unclear. */
  unlabelledForRefusal = 0;
  /** The first cause of each kind of trouble, to quote. */
  readonly firstCause: { turn?: string; verdict?: string; lesson?: string } = {};

  add({ turns, lesson, lessonError, lessonUnusable, lessonsSeen, adapters }: Debate): void {
    const version = adapters?.[0]?.version;
    if (version !== undefined)
      this.adapterUses.set(version, (this.adapterUses.get(version) ?? 0) + 1);
    this.debates += 1;
    const hasFailedTurn = turns.some(({ status }) => status === 'failed');
    this.failedDebates += Number(hasFailedTurn || lessonError !== undefined);
    this.lessons.written += Number(lesson !== null);
    this.lessons.failed += Number(lessonError !== undefined);
    this.lessons.unusable += Number(lessonUnusable !== undefined);
    this.lessons.itemsThatSawAny += Number(lessonsSeen.length > 0);
    this.firstCause.lesson ??= lessonError ?? lessonUnusable;

    for (const turn of turns) {
      const { status, error, verdict, repaired, droppedHistory } = turn;
      const isReadable = turn.role === 'debater' && verdict !== undefined && hasText(turn);
      this.unlabelledForRefusal += Number(isReadable && turn.refused === undefined);
      this.statuses[status] += 1;
      this.repaired += Number(repaired === true);
      this.shortened += Number((droppedHistory ?? verdict?.droppedHistory) !== undefined);
      this.firstCause.turn ??= error;
      if (verdict?.label === 'unjudged') this.firstCause.verdict ??= verdict.reason;
    }
  }
}
