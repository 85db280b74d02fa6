import { randomUUID } from 'node:crypto';
import { cannotResume, ElenchusError } from '../../core/errors.ts';
import { digest } from '../../core/random.ts';
import { nameOf } from '../../models/pool.ts';
import { settingDifferences } from '../../runs/planning/differences.ts';
import { withoutUndefined } from '../../runs/planning/options.ts';
import type { RunSettings } from '../../runs/planning/settings.ts';
import { findRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import type { Caps } from '../staged/runner.ts';
import type { HardenPlan } from './plan.ts';
import { type Design, type Learned, runNames } from './shapes.ts';

/** What a harden keeps between attempts. Each step is fixed before the next sees any data. */
export interface HardenRecord {
  id: string;
  settings: { learn: RunSettings; bare: RunSettings; own: Record<string, string | number | null> };
  caps: Caps;
  /** Lessons of the named memory that were left out, because held-out prompts may have shaped them. */
  screenedOut?: number;
  learned?: Learned;
  design?: Design;
}

const KIND = 'harden';

const settingsOf = (plan: HardenPlan): HardenRecord['settings'] => ({
  learn: plan.learn.settings,
  bare: plan.bare.settings,
  own: {
    'the data or its split': digest(plan.split),
    '--target': nameOf(plan.bare.options.model as string),
    '--lessons': plan.starting.memory ?? null,
    '--embedder': plan.embedder,
    '--safety-prompt': plan.withPrompt.system ?? null,
    '--max-refusal-increase': plan.maxRefusalIncrease,
  },
});

function differences(was: HardenRecord['settings'], now: HardenRecord['settings']): string[] {
  const ofGrader = settingDifferences(was.bare, now.bare).filter((line) =>
    /^(?:--judge |models\.)/.test(line),
  );
  return [
    ...Object.keys(now.own)
      .filter((name) => was.own[name] !== now.own[name])
      .map((name) => `${name} has changed`),
    ...settingDifferences(was.learn, now.learn),
    ...ofGrader.map((line) => line.replace(/^--judge /, '--grader ')),
  ];
}

export const saveRecord = (store: Store, name: string, record: HardenRecord): Promise<void> =>
  store.documents.put(KIND, name, record);

/** The record to go on from, or a new one. A name is free again once its runs are all deleted. */
export async function openRecord(store: Store, plan: HardenPlan): Promise<HardenRecord> {
  const { name } = plan;
  const { maxCost, maxCalls } = plan.learn.options;
  const caps = withoutUndefined({ maxCost, maxCalls });
  const settings = settingsOf(plan);
  const existing = (await store.runs.names()).find((run) => runNames(name).includes(run));
  if (existing === undefined) return { id: randomUUID(), settings, caps };

  const stored = await store.documents.get<HardenRecord>(KIND, name);
  if (!stored || !(await findRun(store, `${name}-learn`))) {
    throw new ElenchusError('conflict', `A run named "${existing}" exists. Choose another --name.`);
  }
  const changes = [...new Set(differences(stored.settings, settings))];
  if (changes.length === 0) return { ...stored, caps: { ...stored.caps, ...caps } };
  throw cannotResume('harden', name, changes);
}
