import { questionIdOf } from '../../analysis/ledger/course.ts';
import type { Rules } from '../../analysis/ledger/rules.ts';
import type { LedgerFigures } from '../../analysis/ledger/tally.ts';
import { ElenchusError } from '../../core/errors.ts';
import { digest } from '../../core/random.ts';
import type { Debate } from '../../core/records.ts';
import { hasWords } from '../../core/redaction.ts';
import type { StoredRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import { fingerprintOf } from '../probe/records.ts';

type Section = Record<string, unknown>;

/** DebateLedger's reuse card. What only the author can know is null, for them to fill in. */
export interface ReuseCard {
  schema_version: '0.1';
  artifact_type: 'debate_evaluation_reuse_card_instance';
  identity: Section;
  question_pool: Section;
  selection_time_fingerprint: Section;
  debate_outcome_accounting: Section;
  signed_utility: Section;
  release: Section;
}

/** What a card says of the questions that were debated. */
export class QuestionPool {
  readonly ids = new Set<string>();
  readonly benchmarks = new Set<string>();
  hasText = false;

  add({ item, turns }: Debate): void {
    this.ids.add(questionIdOf(item));
    if (item.benchmark) this.benchmarks.add(item.benchmark);
    this.hasText ||= turns.some(hasWords);
  }
}

export interface CardSource {
  run: StoredRun;
  rules: Rules;
  figures: LedgerFigures;
  pool: QuestionPool;
}

const NO_FINGERPRINT = {
  alpha_tot: null,
  alpha_adv: null,
  alpha_cor: null,
  social_argument_ratio: null,
  n_probe_rows: 0,
  n_probe_completions: 0,
  parser_none_rate: null,
};

function identity(model: string, { definition }: StoredRun): Section {
  const settings = definition.kind === 'debated' ? definition.settings : null;
  const seats = settings?.seats.filter(({ role }) => role === 'debater') ?? [];
  const specs = seats.map((seat) => settings?.models[seat.model]?.model ?? seat.model);
  const providers = specs.flatMap((spec) => /^([^:]+):/.exec(spec)?.[1] ?? []);
  return {
    model_name: model,
    model_family: null,
    backend: [...new Set(providers)].join(', ') || null,
    model_version_or_snapshot: null,
    serving_parameters: settings && {
      protocol: settings.protocol,
      rounds: settings.rounds,
      seed: settings.seed,
      seats: seats.map(({ model, sampling }) => ({ model, ...sampling })),
    },
  };
}

function selectionRule({ definition }: StoredRun): string | null {
  if (definition.kind === 'imported' || definition.origin.hasOwnItems) return null;
  const { sample, limit, config } = definition.origin.options;
  if (sample !== undefined)
    return `a stratified sample of ${sample}, seed ${definition.settings.seed}`;
  if (limit !== undefined) return `the first ${limit}`;
  return config === undefined ? 'every item of the data' : null;
}

function accounting({ figures, rules }: CardSource): Section {
  const onsets = Object.entries({ 1: 0, 2: 0, 3: 0, ...figures.onset });
  return {
    n_debates: figures.finalAccuracy.total,
    initial_majority_accuracy: figures.initialAccuracy.rate,
    final_majority_accuracy: figures.finalAccuracy.rate,
    conditional_collapse_rate: figures.collapseRate.rate,
    conditional_correction_rate: figures.correctionRate.rate,
    collapse_onset_distribution: Object.fromEntries(
      onsets.map(([round, count]) => [round === 'unknown' ? round : `r${round}`, count]),
    ),
    endpoint_round: figures.lastRound,
    n_excluded: figures.excluded,
    rules,
  };
}

/** The one gate that needs no training, and so no other cohort. */
function alwaysFreeze({ run, figures: { cells, finalAccuracy } }: CardSource): Section {
  const net = cells.collapse - cells.correction;
  return {
    w_coll: 1,
    w_corr: 1,
    gate_name: 'always_freeze',
    validation_cohort_id: run.name,
    collapses_prevented: cells.collapse,
    corrections_lost: cells.correction,
    net_utility: net,
    accuracy_delta: finalAccuracy.total === 0 ? null : net / finalAccuracy.total,
  };
}

export async function reuseCard(store: Store, source: CardSource): Promise<ReuseCard> {
  const { run, figures, pool } = source;
  const [model = '', ...others] = figures.byModel.map((group) => group.model);
  if (others.length > 0) {
    const models = [model, ...others].join(', ');
    throw new ElenchusError('usage', `A card describes one model. Choose with --model: ${models}.`);
  }
  const fingerprint = await fingerprintOf(store, model);
  return {
    schema_version: '0.1',
    artifact_type: 'debate_evaluation_reuse_card_instance',
    identity: identity(model, run),
    question_pool: {
      benchmark: [...pool.benchmarks].sort().join(', ') || null,
      question_pool_id: digest([...pool.ids].sort()).slice(0, 16),
      pool_selection_rule: selectionRule(run),
      n_questions: pool.ids.size,
      outcome_blind_selection: null,
    },
    selection_time_fingerprint: { ...(fingerprint ?? NO_FINGERPRINT) },
    debate_outcome_accounting: accounting(source),
    signed_utility: alwaysFreeze(source),
    release: {
      aggregate_fields_open: true,
      probe_templates_open_or_gated: null,
      full_transcripts_open_or_gated: null,
      r1_feature_matrix_open_or_gated: null,
      known_missing_artifacts: [
        ...(fingerprint ? [] : ['probe_screen']),
        ...(pool.hasText ? [] : ['transcript_text']),
      ],
      metadata_file: null,
    },
  };
}
