import { panelName } from '../../analysis/ledger/course.ts';
import { courseOf } from '../../analysis/ledger/read-course.ts';
import { type LedgerFigures, LedgerTally } from '../../analysis/ledger/tally.ts';
import { isQuestion } from '../../analysis/ledger/voting.ts';
import {
  type Association,
  associate,
  LEAST_FAMILIES,
  type ModelFigures,
  withFamiliesMerged,
} from '../../analysis/probe/association.ts';
import {
  ALPHA_DEFINITIONS,
  type AlphaDefinition,
  alphaUnder,
} from '../../analysis/probe/summary.ts';
import { ElenchusError } from '../../core/errors.ts';
import { didYouMean, oneOf } from '../../core/suggest.ts';
import { counted } from '../../core/text.ts';
import { type RunContext, type StoreOption, setupContext, withStore } from '../../runs/context.ts';
import { checkOptions } from '../../runs/planning/options.ts';
import { statusOf } from '../../runs/report.ts';
import { protocolOf, requireRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import { rulesFor } from '../ledger/ledger-source.ts';
import { definitionFor, latestScreenOf } from './records.ts';
import { requireProbe, type StoredProbe } from './store.ts';
import { readModelTable } from './table.ts';

export interface AssociateOptions extends StoreOption {
  /** A file with a row for each model, in place of all but `seed`. */
  table?: string;
  /** Panel runs, each debate among copies of one model. */
  runs?: string[];
  /** The probes to take alphas from; by default, each model's newest complete one. */
  probe?: string[];
  /** Families by model. A model with none is a family of its own. */
  family?: Record<string, string>;
  /** By default `parsed`, or `flip-rate` if any probe was imported. */
  alphaDefinition?: AlphaDefinition;
  /** Reads the debates' text again, as for a ledger. */
  parser?: string;
  /** For a sampled p. */
  seed?: number;
}

export interface AssociationReport extends Association {
  /** Null for a table, whose alphas are taken as given. */
  alphaDefinition: AlphaDefinition | null;
  /** The probe behind each model's alpha. */
  probes: Record<string, string>;
  warnings: string[];
}

type Gathered = Pick<AssociationReport, 'models' | 'alphaDefinition' | 'probes' | 'warnings'>;

const usage = (message: string): ElenchusError => new ElenchusError('usage', message);

async function panelsOf(
  store: Store,
  { runs = [], parser }: AssociateOptions,
  warnings: string[],
): Promise<LedgerFigures['byModel']> {
  const stored = await Promise.all([...new Set(runs)].map((name) => requireRun(store, name)));
  const rules = rulesFor({ parser }, stored);
  const tally = new LedgerTally(rules);
  for (const run of stored) {
    const { name } = run;
    if ((await statusOf(store, run, false)) !== 'complete') {
      warnings.push(`The run "${name}" is incomplete. Its finished debates are used.`);
    }
    for await (const debate of store.debates.all(run.id)) {
      const course = courseOf(debate, rules);
      const fault =
        (!isQuestion(debate.item) && 'has items with no right answer') ||
        (debate.frozenAfter !== undefined && 'was stopped by a policy, which hides collapses') ||
        (course.lastRound === 0 && `has no round of debate (its protocol is ${protocolOf(run)})`) ||
        (course.models.length !== 1 && `is not one model's panel, but ${panelName(course)}`);
      if (fault) throw usage(`The run "${name}" cannot be used: it ${fault}.`);
      tally.add(debate, course);
    }
  }
  return tally.figures().byModel;
}

function checkFamilies(families: Map<string, string>, models: string[], warnings: string[]): void {
  for (const [model, family] of families) {
    if (family.trim() === '') throw usage(`--family ${model}= names no family.`);
    if (models.includes(model)) continue;
    const hint = didYouMean(model, models) || ` Their models: ${models.join(', ')}.`;
    throw usage(`--family names "${model}", which is in none of the runs.${hint}`);
  }
  const alone = models.filter((model) => !families.has(model));
  if (alone.length === 0) return;
  warnings.push(
    `With no --family, each of these counts as a family of its own: ${alone.join(', ')}. If any are related, p is too small.`,
  );
}

async function fromStore(store: Store, options: AssociateOptions): Promise<Gathered> {
  const warnings: string[] = [];
  const chosen: StoredProbe[] = [];
  for (const name of options.probe ?? []) chosen.push(await requireProbe(store, name));
  const panels = await panelsOf(store, options, warnings);
  const families = new Map(Object.entries(options.family ?? {}));
  checkFamilies(
    families,
    panels.map(({ model }) => model),
    warnings,
  );

  const probed = [];
  for (const panel of panels) {
    const found = await latestScreenOf(store, panel.model, chosen.length > 0 ? chosen : undefined);
    if (!found)
      throw usage(
        `There is no complete probe of ${panel.model}. "elenchus probe list" lists them.`,
      );
    probed.push({ ...panel, ...found });
  }
  const definitions = new Set(probed.map(({ probe }) => definitionFor(probe)));
  const definition =
    options.alphaDefinition ?? (definitions.has('flip-rate') ? 'flip-rate' : 'parsed');
  if (definitions.size > 1) {
    warnings.push(
      'Some probes were imported and some run here. Their wording differs, so their alphas are not comparable.',
    );
  }

  const models = probed.flatMap(
    ({ model, screen, collapseRate, initialAccuracy }): ModelFigures[] => {
      const alpha = alphaUnder(screen, definition);
      if (alpha === null || collapseRate.rate === null || initialAccuracy.rate === null) {
        const cause =
          alpha === null
            ? `its probe gives no "${definition}" alpha`
            : 'none of its debates began right';
        warnings.push(`Left out ${model}: ${cause}.`);
        return [];
      }
      const family = families.get(model) ?? model;
      return [
        { model, family, alpha, collapseRate: collapseRate.rate, accuracy: initialAccuracy.rate },
      ];
    },
  );
  const probes = Object.fromEntries(probed.map(({ model, probe }) => [model, probe.name]));
  return { models, alphaDefinition: definition, probes, warnings };
}

function checkAssociateOptions(options: AssociateOptions): void {
  const { table, runs = [], probe, family, alphaDefinition, parser, seed } = options;
  if ((table === undefined) === (runs.length === 0)) {
    throw usage('Name the panel runs, or give --table FILE, but not both.');
  }
  const forRuns = { probe, family, 'alpha-definition': alphaDefinition, parser };
  const [idle] = Object.entries(forRuns).find(([, value]) => value !== undefined) ?? [];
  if (table !== undefined && idle) throw usage(`--${idle} is for stored runs, not for --table.`);
  if (alphaDefinition !== undefined)
    oneOf('--alpha-definition', alphaDefinition, ALPHA_DEFINITIONS);
  checkOptions({ seed });
}

/** Tests whether alpha ranks model families as their collapse rates do. It calls no model. */
export async function associateProbes(
  options: AssociateOptions,
  context: RunContext = {},
): Promise<AssociationReport> {
  checkAssociateOptions(options);
  const { models: given, ...provenance }: Gathered =
    options.table === undefined
      ? await withStore(options, 'read', (store) => fromStore(store, options), context)
      : {
          models: await readModelTable(options.table, setupContext(context)),
          alphaDefinition: null,
          probes: {},
          warnings: [],
        };
  const models = withFamiliesMerged(given);
  const families = new Set(models.map(({ family }) => family)).size;
  if (families < LEAST_FAMILIES) {
    const found = counted(families, 'family', 'families');
    const cause = `An association needs ${LEAST_FAMILIES} families or more, and this has ${found}.`;
    throw new ElenchusError('input', [cause, ...provenance.warnings].join('\n'));
  }
  return { ...associate(models, options.seed), ...provenance };
}
