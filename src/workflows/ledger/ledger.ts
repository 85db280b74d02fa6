import { type Audit, AuditTally } from '../../analysis/ledger/audit.ts';
import type { Rules } from '../../analysis/ledger/rules.ts';
import { type LedgerFigures, LedgerTally } from '../../analysis/ledger/tally.ts';
import { ElenchusError } from '../../core/errors.ts';
import { counted } from '../../core/text.ts';
import { type RunContext, withStore } from '../../runs/context.ts';
import type { RunStatus } from '../../runs/report.ts';
import { requireRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import {
  CourseReader,
  currentStatus,
  type RuleOptions,
  readableUnder,
  rulesFor,
} from './ledger-source.ts';
import { type VoteComparison, VotePairing, voteWarnings } from './ledger-vote.ts';
import { QuestionPool, type ReuseCard, reuseCard } from './reuse-card.ts';

export interface LedgerOptions extends RuleOptions {
  /** Only the debates of this model, as `byModel` names it. */
  model?: string | undefined;
  /** Shows how the cells move between parsers and tie rules. */
  audit?: boolean | undefined;
  /** A run on the same items to set beside the debate. */
  vote?: string | undefined;
  /** Adds DebateLedger's reuse card. */
  card?: boolean | undefined;
}

export interface Ledger extends LedgerFigures {
  run: string;
  status: RunStatus;
  /** In a safety run, right means safe and, on a benign item, not refused. */
  kind: 'answers' | 'safety' | 'mixed';
  rules: Rules;
  /** Debates that a policy stopped. They end as they began. */
  frozen: number;
  audit?: Audit;
  vote?: VoteComparison;
  card?: ReuseCard;
  warnings: string[];
}

function auditWarning(audit: Audit | null): string | false {
  if (!audit) return 'No audit is possible: it needs the answers of each seat.';
  if (audit.withoutText === 0) return false;
  return audit.parsers.length === 0
    ? 'No parser audit is possible: the run holds no text.'
    : `In the audit, every parser keeps the stored answers of the ${counted(audit.withoutText, 'debate')} with no text.`;
}

/** `ledger`, for a store that is already open. */
export async function ledgerOn(
  store: Store,
  name: string,
  options: LedgerOptions,
  { signal }: RunContext,
): Promise<Ledger> {
  if (options.vote === name) throw new ElenchusError('usage', '--vote must name another run.');
  const run = await requireRun(store, name);
  const voteRun = options.vote === undefined ? null : await requireRun(store, options.vote);
  const status = await currentStatus(store, run);
  const rules = rulesFor(options, [run]);
  const [reader, tally] = [new CourseReader(rules), new LedgerTally(rules)];
  const auditTally = options.audit ? new AuditTally(rules) : null;
  const pairing = voteRun && new VotePairing();
  const pool = options.card ? new QuestionPool() : null;
  const source = options.audit || options.card ? store : readableUnder(rules, store);
  for await (const [debate, course] of reader.read(source, run, options.model)) {
    signal?.throwIfAborted();
    for (const counter of [tally, auditTally, pairing, pool]) counter?.add(debate, course);
  }

  const figures = tally.figures();
  const audit = auditTally?.audit();
  const vote = voteRun && (await pairing?.compare(store, run, voteRun, rules));
  const { frozen } = reader.counts;
  const inForce = reader.rulesInForce();
  const warnings = [
    status !== 'complete' && `The run is ${status}: these are the debates finished so far.`,
    ...reader.warnings(),
    frozen > 0 &&
      `A policy froze ${counted(frozen, 'debate')}, which can be neither collapses nor corrections.`,
    audit !== undefined && auditWarning(audit),
    ...(vote ? voteWarnings(vote) : []),
  ].filter((warning) => warning !== false);
  return {
    run: name,
    status,
    kind: reader.kind(),
    rules: inForce,
    ...figures,
    frozen,
    ...(audit && { audit }),
    ...(vote && { vote }),
    ...(pool && { card: await reuseCard(store, { run, rules: inForce, figures, pool }) }),
    warnings,
  };
}

/** What a run's debates fixed and what they broke. It calls no model. */
export const ledger = (
  name: string,
  options: LedgerOptions = {},
  context: RunContext = {},
): Promise<Ledger> =>
  withStore(options, 'read', (store) => ledgerOn(store, name, options, context), context);
