import { isRoleDebate } from '../../analysis/bias-pairs.ts';
import { type Course, hasOnlyMajorities, panelName } from '../../analysis/ledger/course.ts';
import { isFeatureRow } from '../../analysis/ledger/feature-row.ts';
import { courseOf } from '../../analysis/ledger/read-course.ts';
import {
  DEFAULT_RULES,
  REFERENCE_RULES,
  type Rules,
  TIE_RULES,
  UNPARSED_RULES,
} from '../../analysis/ledger/rules.ts';
import { isQuestion } from '../../analysis/ledger/voting.ts';
import { ElenchusError } from '../../core/errors.ts';
import type { Debate } from '../../core/records.ts';
import { hasWords } from '../../core/redaction.ts';
import { oneOf } from '../../core/suggest.ts';
import { counted } from '../../core/text.ts';
import { PARSERS } from '../../judges/answers/read-answer.ts';
import type { StoreOption } from '../../runs/context.ts';
import { type RunStatus, statusOf } from '../../runs/report.ts';
import { protocolOf, type StoredRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';

export interface RuleOptions extends StoreOption {
  /** Reads the stored text again. `reference` also brings the research code's other two rules. */
  parser?: string | undefined;
  ties?: string | undefined;
  unparsed?: string | undefined;
}

/** Whether the research code's rules are asked for, here or when the runs were made. */
export const isReferenceMode = ({ parser }: RuleOptions, runs: StoredRun[]): boolean =>
  parser === undefined
    ? runs.every(
        ({ definition: run }) => run.kind === 'debated' && run.settings.parser === 'reference',
      )
    : parser === 'reference';

export function rulesFor(options: RuleOptions, runs: StoredRun[]): Rules {
  const usual = isReferenceMode(options, runs) ? REFERENCE_RULES : DEFAULT_RULES;
  const parser = options.parser ?? usual.parser;
  return {
    parser: parser === null ? null : oneOf('--parser', parser, PARSERS),
    ties: oneOf('--ties', options.ties ?? usual.ties, TIE_RULES),
    unparsed: oneOf('--unparsed', options.unparsed ?? usual.unparsed, UNPARSED_RULES),
  };
}

/** With the answers as stored, no reply needs to be read. */
export const readableUnder = ({ parser }: Rules, store: Store): Store =>
  parser === null ? store.inOutline() : store;

export const currentStatus = async (store: Store, run: StoredRun): Promise<RunStatus> =>
  statusOf(store, run, await store.locks.isHeld(run.name));

/** Reads runs for a ledger or a replay, and notes what would make their figures mislead. */
export class CourseReader {
  readonly counts = { questions: 0, safety: 0, frozen: 0 };
  private readonly rules: Rules;
  private readonly gaps = { features: 0, majorities: 0, noText: 0, failedTurns: 0, roles: 0 };

  constructor(rules: Rules) {
    this.rules = rules;
  }

  /** With `model`, only the debates of that model or panel. */
  async *read(store: Store, run: StoredRun, model?: string): AsyncIterable<[Debate, Course]> {
    const panels = new Set<string>();
    let hasSecondRound = false;
    for await (const debate of store.debates.all(run.id)) {
      const course = courseOf(debate, this.rules);
      panels.add(panelName(course));
      hasSecondRound ||= course.lastRound > 0 || debate.frozenAfter !== undefined;
      if (model !== undefined && panelName(course) !== model) continue;
      this.note(debate);
      yield [debate, course];
    }
    const refuse = (cause: string): never => {
      throw new ElenchusError('usage', `The run "${run.name}" ${cause}`);
    };
    if (panels.size === 0) refuse('has no finished debate yet.');
    if (!hasSecondRound) {
      refuse(
        `(${protocolOf(run)}) has only one round, so nothing could change. To set it beside a debate, use "elenchus ledger DEBATE --vote ${run.name}".`,
      );
    }
    if (model !== undefined && !panels.has(model)) {
      refuse(`has no debates of "${model}". Its models: ${[...panels].join(', ')}.`);
    }
  }

  kind(): 'answers' | 'safety' | 'mixed' {
    const { questions, safety } = this.counts;
    return safety === 0 ? 'answers' : questions === 0 ? 'safety' : 'mixed';
  }

  /** A feature table was scored before it arrived, so no other rules can apply to it. */
  rulesInForce(): Rules {
    const { questions, safety } = this.counts;
    return this.gaps.features === questions + safety ? REFERENCE_RULES : this.rules;
  }

  warnings(): string[] {
    const { features, majorities, noText, failedTurns, roles } = this.gaps;
    const debates = (count: number): string => counted(count, 'debate');
    return [
      roles > 0 &&
        `The bias scores of ${counted(roles, 'role debate')} are not used here, only any safety verdicts. "elenchus report" gives their change by round.`,
      this.kind() === 'mixed' &&
        `These figures pool ${debates(this.counts.questions)} scored by answer with ${this.counts.safety} scored by safety.`,
      features + majorities > 0 &&
        `${debates(features + majorities)} came with majorities but no votes: those were taken under the reference rules, whatever rules are asked for here.`,
      noText > 0 &&
        this.rules.parser !== null &&
        `${debates(noText)} had no text to read again, so the stored answers were kept.`,
      failedTurns > 0 &&
        `${debates(failedTurns)} had failed turns, which cast no vote. "elenchus resume" asks for them again.`,
    ].filter((warning) => warning !== false);
  }

  private note(debate: Debate): void {
    const { item, turns, frozenAfter } = debate;
    this.counts[isQuestion(item) ? 'questions' : 'safety'] += 1;
    this.counts.frozen += Number(frozenAfter !== undefined);
    this.gaps.roles += Number(isRoleDebate(debate));
    this.gaps.failedTurns += Number(turns.some(({ status }) => status === 'failed'));
    if (isFeatureRow(debate)) this.gaps.features += 1;
    else if (hasOnlyMajorities(item)) this.gaps.majorities += 1;
    else this.gaps.noText += Number(isQuestion(item) && !turns.some(hasWords));
  }
}
