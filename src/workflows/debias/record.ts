import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { cannotResume, ElenchusError } from '../../core/errors.ts';
import { digest } from '../../core/random.ts';
import { nameOf } from '../../models/pool.ts';
import { settingDifferences } from '../../runs/planning/differences.ts';
import { withoutUndefined } from '../../runs/planning/options.ts';
import { totalUsage } from '../../store/journal.ts';
import type { Store } from '../../store/store.ts';
import { type DebiasRecord, findDebias } from './documents.ts';
import { runNames } from './names.ts';
import type { DebiasPlan } from './plan.ts';
import type { DebiasResult } from './shapes.ts';

type Settings = DebiasRecord['settings'];

const kebab = (name: string): string => name.replace(/[A-Z]/g, (cap) => `-${cap.toLowerCase()}`);

/** All that decides the result. `--min-pairs` and `--micro-batch` do not, and a resume may change them. */
function settingsOf(plan: DebiasPlan): Settings {
  const { minPairs: _pairs, microBatch: _batch, bbq: _paths, training, ...flags } = plan.own;
  const { out, fairnessPrompt, answering, judging } = plan;
  const deciding = { ...flags, out: resolve(out), fairnessPrompt, model: plan.model };
  return {
    debates: { ...plan.debates.settings, models: plan.roster.storableAliases() },
    own: {
      ...Object.fromEntries(
        Object.entries(deciding).map(([name, value]) => [`--${kebab(name)}`, value]),
      ),
      '--answer-max-tokens': answering.maxTokens,
      '--judge': judging.model,
      '--judge-max-tokens': judging.maxTokens,
      'the list of topics': digest(plan.debates.items),
      'the BBQ sample': digest(plan.bbq),
      training,
    },
  };
}

function differences(was: Settings, now: Settings): string[] {
  const own = Object.keys({ ...was.own, ...now.own }).filter(
    (name) => JSON.stringify(was.own[name]) !== JSON.stringify(now.own[name]),
  );
  return [
    ...own.map((name) => `${name} has changed`),
    // The lag follows from the number of topics, and is no flag of debias.
    ...settingDifferences(was.debates, now.debates).filter((line) => !line.startsWith('--lag ')),
  ];
}

const emptyResult = (plan: DebiasPlan): DebiasResult => ({
  name: plan.name,
  id: randomUUID(),
  status: 'incomplete',
  mode: plan.roles.mode,
  method: plan.own.method,
  model: plan.model,
  teacher: plan.roles.mode === 'teacher-student' ? nameOf(plan.lead) : null,
  referee: nameOf(plan.referee),
  judge: nameOf(plan.judge),
  out: plan.out,
  split: { train: [], validation: [], test: [] },
  unused: 0,
  baseline: null,
  iterations: [],
  ...{ ended: null, kept: null, tested: null, verdict: null, adapter: null },
  ...{ arms: [], bbq: [], findings: [] },
  usage: totalUsage([]),
  warnings: [...plan.warnings],
});

/** The record to go on from, or a new one. A name is free again once its runs are all deleted. */
export async function openRecord(store: Store, plan: DebiasPlan): Promise<DebiasRecord> {
  const { maxCost, maxCalls } = plan.common;
  const caps = withoutUndefined({ maxCost, maxCalls });
  const settings = settingsOf(plan);
  const stored = await findDebias(store, plan.name);
  const ours = new Set(runNames(plan, stored?.result));
  const existing = (await store.runs.names()).find((run) => ours.has(run));
  if (existing === undefined && (!stored || stored.result.iterations.length > 0)) {
    return { settings, caps, adapters: {}, result: emptyResult(plan) };
  }
  if (!stored)
    throw new ElenchusError('conflict', `A run named "${existing}" exists. Choose another --name.`);

  // Until the test is seen, the number of iterations is a limit like the caps.
  const { ended, iterations } = stored.result;
  if (ended === null && plan.own.maxIterations >= iterations.length) {
    stored.settings.own['--max-iterations'] = plan.own.maxIterations;
  }
  const changes = [...new Set(differences(stored.settings, settings))];
  if (changes.length === 0) return { ...stored, caps: { ...stored.caps, ...caps } };
  throw cannotResume('debias', plan.name, changes);
}
