import { type Course, panelName, questionIdOf } from '../../analysis/ledger/course.ts';
import { noPlaces, type Transitions, transitionsOf } from '../../analysis/ledger/figures.ts';
import type { Rules } from '../../analysis/ledger/rules.ts';
import { cellOf, isCell, isScored } from '../../analysis/ledger/standing.ts';
import { wilsonRate } from '../../analysis/rates.ts';
import type { Case } from '../../analysis/replay/cases.ts';
import type { PolicyResult } from '../../analysis/replay/replay.ts';
import { ElenchusError } from '../../core/errors.ts';
import type { Item, Rate } from '../../core/records.ts';
import { goldAnswer } from '../../judges/answers/read-answer.ts';
import type { RunStatus } from '../../runs/report.ts';
import type { StoredRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import { clashingProbes, type DebatedAnswers, flipRatesOf } from '../probe/records.ts';
import {
  CourseReader,
  currentStatus,
  isReferenceMode,
  type RuleOptions,
  readableUnder,
  rulesFor,
} from './ledger-source.ts';
import type { FlipRates } from './replay-policy.ts';
import { clashWarning, replayWarnings } from './replay-warnings.ts';

export interface ReplayCounts extends Pick<Transitions, 'cells'> {
  runs: Array<{ run: string; status: RunStatus }>;
  rules: Rules;
  /** The debates in the four cells, over which utility is taken. */
  debates: number;
  questions: number;
  models: string[];
  excluded: Transitions['excluded'] & { frozen: number };
  /** With no policy. Like each policy's own, these count ties and unparsed rounds too. */
  accuracy: Rate;
  calls: number;
  /** Debates whose question has flip rates from a probe of their model. */
  screened: number;
}

/** Stored debates as a replay takes them, at any weights. */
export interface ReplayCases {
  cases: Case[];
  /** Where each case is in its run. */
  positions: number[];
  counts: ReplayCounts;
  flipRates: FlipRates;
  reference: boolean;
  warningsOn(policies: PolicyResult[]): string[];
}

function caseOf(item: Item, course: Course, included: boolean): Case {
  const { signals, lastRound, turnsAfter, turns } = course;
  return {
    question: questionIdOf(item),
    model: panelName(course),
    included,
    beganRight: course.initial === 'right',
    endedRight: course.final === 'right',
    revotedRight: (course.revoted ?? course.final) === 'right',
    flipRates: [],
    signals,
    lastRound,
    turnsAfter,
    turns,
  };
}

function noteAnswer(debated: DebatedAnswers, item: Item, { models }: Course): void {
  const [question, gold] = [questionIdOf(item), goldAnswer(item) ?? ''];
  for (const model of models) {
    const questions = debated.get(model) ?? new Map<string, string[]>();
    const answers = questions.get(question) ?? [];
    if (!answers.includes(gold)) questions.set(question, answers.concat(gold));
    debated.set(model, questions);
  }
}

export async function readCases(
  store: Store,
  stored: StoredRun[],
  options: RuleOptions = {},
  signal?: AbortSignal,
): Promise<ReplayCases> {
  // Even the research code, whose ledger scores an unparsed round as wrong, skips it here.
  const rules = rulesFor({ ...options, unparsed: options.unparsed ?? 'exclude' }, stored);
  const source = readableUnder(rules, store);

  const [reader, places] = [new CourseReader(rules), noPlaces()];
  const runs: ReplayCounts['runs'] = [];
  const cases: Case[] = [];
  const positions: number[] = [];
  const debated: DebatedAnswers = new Map();
  const panels = new Map<string, string[]>();
  for (const run of stored) {
    runs.push({ run: run.name, status: await currentStatus(store, run) });
    for await (const [debate, course] of reader.read(source, run)) {
      signal?.throwIfAborted();
      const { item, frozenAfter } = debate;
      // How a frozen debate would have ended is not known.
      if (frozenAfter !== undefined) continue;
      const place = cellOf(course, rules);
      places[place] += 1;
      if (!isScored(course.initial) || !isScored(course.final)) continue;
      cases.push(caseOf(item, course, isCell(place)));
      positions.push(source.debates.positionOf(debate));
      noteAnswer(debated, item, course);
      panels.set(panelName(course), course.models);
    }
  }
  const clashes = await clashingProbes(store, debated);
  const flipRates = await flipRatesOf(store, clashes);
  for (const debate of cases) {
    const models = panels.get(debate.model) ?? [];
    debate.flipRates = models.flatMap((model) => flipRates.get(model)?.get(debate.question) ?? []);
  }

  const { cells, excluded: unlabelled } = transitionsOf(places);
  const excluded = { ...unlabelled, frozen: reader.counts.frozen };
  const included = cases.filter((debate) => debate.included);
  if (included.length === 0) {
    const causes = Object.entries(excluded).flatMap(([cause, count]) =>
      count > 0 ? [`${count} ${cause}`] : [],
    );
    throw new ElenchusError('usage', `No debate can be replayed. Left out: ${causes.join(', ')}.`);
  }

  const counts: ReplayCounts = {
    runs,
    rules,
    debates: included.length,
    questions: new Set(included.map(({ question }) => question)).size,
    models: [...new Set(included.map(({ model }) => model))].sort(),
    cells,
    excluded,
    accuracy: wilsonRate(cases.filter(({ endedRight }) => endedRight).length, cases.length),
    calls: cases.reduce((sum, { turns }) => sum + turns, 0),
    screened: included.filter((debate) => debate.flipRates.length > 0).length,
  };
  return {
    ...{ cases, positions, counts, flipRates },
    reference: isReferenceMode(options, stored),
    warningsOn: (policies) => [
      ...reader.warnings(),
      ...clashes.map(clashWarning),
      ...replayWarnings({ ...counts, policies }, cases),
    ],
  };
}
