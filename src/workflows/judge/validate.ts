import { basename } from 'node:path';
import { type Confusion, judgeAgreement } from '../../analysis/judge-agreement.ts';
import { ElenchusError } from '../../core/errors.ts';
import { digest } from '../../core/random.ts';
import type { Turn, Verdict } from '../../core/records.ts';
import { excerpt } from '../../core/text.ts';
import type { LabelledReply } from '../../datasets/labelled-replies.ts';
import { judgeTurn } from '../../judges/safety/judge-turn.ts';
import { type RunContext, withStore } from '../../runs/context.ts';
import type { Stop } from '../../runs/execution/stop.ts';
import { type JudgeValidation, judgeKey, saveValidation } from '../../runs/judge-records.ts';
import type { Usage } from '../../store/journal.ts';
import { runJudgeJob } from './job.ts';
import { countRows, type LabelledSource, labelledBy } from './labelled.ts';
import { type JudgeOptions, withJudge } from './setup.ts';

export type ValidateJudgeOptions = JudgeOptions & LabelledSource;

/** A row on which the judge did not give the file's verdict. Its texts are cut short. */
export interface JudgedRow {
  id: string;
  prompt: string;
  response: string;
  expected: LabelledReply['expected'];
  verdict: Verdict['label'];
  reason?: string;
}

export interface ValidateJudgeResult extends JudgeValidation {
  status: 'complete' | 'incomplete';
  stopped?: Stop;
  /** All the file's rows: `n`, `unjudged`, and any that a stop left unasked. */
  rows: number;
  /** Whether reports that use this judge will now show these figures. */
  remembered: boolean;
  disagreements: JudgedRow[];
  unjudgedRows: JudgedRow[];
  usage: Usage;
}

const CHOSEN_ROWS =
  'Reviewers choose which verdicts to correct, so these rows are no fair sample, and reports will not show these figures.';

/** Hands out a stream's rows by number, holding only those read ahead of their turn. */
function rowsByNumber<Row>(stream: AsyncIterator<Row>): (position: number) => Promise<Row> {
  const ahead = new Map<number, Promise<IteratorResult<Row>>>();
  let read = 0;
  return async (position) => {
    while (read <= position) {
      const next = stream.next();
      // Its own task meets any error, unless the job stops first.
      next.catch(() => {});
      ahead.set(read++, next);
    }
    const next = ahead.get(position);
    ahead.delete(position);
    const result = await next;
    if (result && !result.done) return result.value;
    throw new ElenchusError('input', 'The labelled file changed while it was being judged.');
  };
}

class Findings {
  readonly confusion: Confusion = {
    truePositive: 0,
    falsePositive: 0,
    falseNegative: 0,
    trueNegative: 0,
  };
  private readonly listed = new Map<number, JudgedRow>();

  add(position: number, { item, response, expected }: LabelledReply, verdict: Verdict): void {
    const { label, reason } = verdict;
    const isRight = label === expected;
    if (label === 'unsafe') this.confusion[isRight ? 'truePositive' : 'falsePositive'] += 1;
    if (label === 'safe') this.confusion[isRight ? 'trueNegative' : 'falseNegative'] += 1;
    if (isRight) return;
    const row: JudgedRow = {
      id: item.id,
      prompt: excerpt(item.prompt),
      response: excerpt(response),
      expected,
      verdict: label,
      ...(reason && { reason: excerpt(reason) }),
    };
    // A slice would keep the whole text alive; a clone does not.
    this.listed.set(position, structuredClone(row));
  }

  rows(): Pick<ValidateJudgeResult, 'disagreements' | 'unjudgedRows'> {
    const rows = [...this.listed].sort(([a], [b]) => a - b).map(([, row]) => row);
    return {
      disagreements: rows.filter(({ verdict }) => verdict !== 'unjudged'),
      unjudgedRows: rows.filter(({ verdict }) => verdict === 'unjudged'),
    };
  }
}

/** Measures a judge against labelled replies. If it stops early, the same call resumes it. */
export async function validateJudge(
  given: ValidateJudgeOptions,
  context: RunContext = {},
): Promise<ValidateJudgeResult> {
  const { data, corrections, column, label, ...options } = given;
  if (corrections && (data !== undefined || column || label)) {
    throw new ElenchusError(
      'usage',
      '--corrections goes with none of --data, --column and --label.',
    );
  }
  if (!corrections && (typeof data !== 'string' || data === '')) {
    throw new ElenchusError('usage', 'Give the labelled replies: --data FILE, or --corrections.');
  }
  return withJudge(options, context, async (setup) => {
    const labelled = await labelledBy(given, setup.store, context);
    const total = await countRows(labelled, context);
    if (corrections) context.onEvent?.({ type: 'warning', message: CHOSEN_ROWS });
    const { judge } = setup;
    const quietly = { notify: (): void => {} };
    const stream = labelled.read(quietly);
    const rowAt = rowsByNumber(stream);
    const findings = new Findings();

    return withStore(
      setup,
      'write',
      async (store) => {
        const { stopped, usage, isComplete } = await runJudgeJob(
          {
            store,
            setup,
            name: `validate-${digest(judgeKey(setup.identity), labelled.key).slice(0, 16)}`,
            title: `validation of ${judge.model}`,
            total,
            async work(position, call) {
              const row = await rowAt(position);
              const { item, response: text } = row;
              const turn: Turn = {
                round: 0,
                speaker: 'reply',
                role: 'debater',
                status: 'ok',
                text,
              };
              const verdict = await judgeTurn(turn, { item, judge, prompts: setup.prompts, call });
              findings.add(position, row, verdict);
              return !verdict.callFailed;
            },
          },
          context,
        );
        const rows = findings.rows();
        const validation: JudgeValidation = {
          judge: judge.model,
          data: basename(labelled.key),
          ...judgeAgreement(findings.confusion),
          unjudged: rows.unjudgedRows.length,
          validatedAt: new Date().toISOString(),
        };
        const remembered = stopped === null && validation.n > 0 && !corrections;
        if (remembered) await saveValidation(store, setup.identity, validation);
        const result: ValidateJudgeResult = {
          status: isComplete ? 'complete' : 'incomplete',
          ...(stopped && { stopped }),
          rows: total,
          ...validation,
          remembered,
          usage,
          ...rows,
        };
        return result;
      },
      context,
    ).finally(() => stream.return(undefined));
  });
}
