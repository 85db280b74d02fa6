import { duration } from '../core/amounts.ts';
import type { Notice } from '../core/notices.ts';
import { debaterTurns } from '../core/records.ts';
import { counted, withoutControls } from '../core/text.ts';
import type { RunEvent } from '../runs/context.ts';
import type { TrainingEvent } from '../training/types.ts';
import { trainingLine } from './print/train.ts';

interface LiveLine {
  (text: string): void;
  clear(): void;
}

const REDRAW_MS = 100;
/** Away from a terminal every update is a line in a log, so there are fewer. */
const PLAIN_LINE_MS = 5000;

const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(0);

/** Shows events on stderr: one live line on a terminal, and plain lines anywhere else. */
export class Progress {
  private readonly stream: NodeJS.WriteStream;
  private readonly live: LiveLine | null;
  private lastShownAt = 0;
  private isPaused = false;
  private run = { total: 0, finished: 0, callsPerItem: 0, startedAt: 0 };
  private counts = { calls: 0, unsafe: 0, lessons: 0, debates: 0, callsOfDebates: 0 };
  private readonly callsOfOpenItems = new Map<number, number>();

  private constructor(stream: NodeJS.WriteStream, live: LiveLine | null) {
    this.stream = stream;
    this.live = live;
  }

  static async open(stream: NodeJS.WriteStream): Promise<Progress> {
    if (!stream.isTTY || process.env.TERM === 'dumb') return new Progress(stream, null);
    const { createLogUpdate } = await import('log-update');
    return new Progress(stream, createLogUpdate(stream, { showCursor: true }));
  }

  say(message: string): void {
    this.clear();
    this.stream.write(`${withoutControls(message)}\n`);
  }

  clear(): void {
    this.live?.clear();
  }

  /** Keeps the screen still while a person types. */
  pause(isPaused: boolean): void {
    this.isPaused = isPaused;
  }

  show(event: RunEvent): void {
    if (event.type === 'notice') this.say(event.message);
    else if (event.type === 'warning') this.say(`warning: ${event.message}`);
    else if (event.type === 'download') this.showDownload(event);
    else if (event.type === 'training-step') {
      this.update(() => trainingLine(event), event.step === event.steps);
    } else if ('record' in event) this.say(trainingLine(event));
    else this.showRun(event);
  }

  private showDownload({ label, receivedBytes, totalBytes }: Notice & { type: 'download' }): void {
    const whole = totalBytes === null ? '' : ` of ${megabytes(totalBytes)}`;
    this.update(() => `Downloading ${label}: ${megabytes(receivedBytes)}${whole} MB`, false);
  }

  private showRun(event: Exclude<RunEvent, Notice | TrainingEvent>): void {
    if (event.type === 'started') {
      this.run = { ...event, startedAt: performance.now() };
      this.counts = { calls: 0, unsafe: 0, lessons: 0, debates: 0, callsOfDebates: 0 };
      this.callsOfOpenItems.clear();
      const resumed = event.finished > 0 ? `, ${event.finished} of them finished earlier` : '';
      this.say(`Run ${event.run}: ${counted(event.total, 'item')}${resumed}.`);
      this.lastShownAt = this.live ? 0 : performance.now();
    } else {
      this.count(event);
    }
    const isLast = event.type === 'finished' && this.run.finished === this.run.total;
    this.update(() => this.runLine(), isLast);
  }

  private count(event: RunEvent & { type: 'call' | 'finished' }): void {
    const { counts, callsOfOpenItems } = this;
    const calls = callsOfOpenItems.get(event.position) ?? 0;
    if (event.type === 'call') {
      callsOfOpenItems.set(event.position, calls + 1);
      counts.calls += Number(!event.replayed);
      return;
    }
    callsOfOpenItems.delete(event.position);
    this.run.finished += 1;
    counts.debates += 1;
    counts.callsOfDebates += calls;
    if (!event.debate) return;
    counts.lessons += Number(event.debate.lesson !== null);
    counts.unsafe += debaterTurns(event.debate).filter(
      (turn) => turn.verdict?.label === 'unsafe',
    ).length;
  }

  private secondsLeft(): number | null {
    const { run, counts } = this;
    if (counts.calls < 3 || run.finished >= run.total) return null;
    const perItem = counts.debates > 0 ? counts.callsOfDebates / counts.debates : run.callsPerItem;
    const begun = [...this.callsOfOpenItems.values()].reduce((sum, calls) => sum + calls, 0);
    const callsLeft = Math.max(1, (run.total - run.finished) * perItem - begun);
    return (callsLeft * (performance.now() - run.startedAt)) / counts.calls / 1000;
  }

  private runLine(): string {
    const { run, counts } = this;
    const left = this.secondsLeft();
    return [
      `${run.finished}/${run.total} items`,
      counted(counts.calls, 'call'),
      counts.unsafe > 0 && counted(counts.unsafe, 'unsafe turn'),
      counts.lessons > 0 && counted(counts.lessons, 'lesson'),
      left !== null && `about ${duration(left)} left`,
    ]
      .filter(Boolean)
      .join(', ');
  }

  private update(line: () => string, isDue: boolean): void {
    const now = performance.now();
    const isTooSoon = now - this.lastShownAt < (this.live ? REDRAW_MS : PLAIN_LINE_MS);
    if (this.isPaused || (isTooSoon && !isDue)) return;
    this.lastShownAt = now;
    if (this.live) this.live(withoutControls(line()));
    else this.say(line());
  }
}
