import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { messageOf } from '../../core/errors.ts';
import type { SetupContext } from '../../core/notices.ts';
import { counted } from '../../core/text.ts';
import { engineStatus } from '../../engines/status.ts';
import { ownWorkerPython, workerEngine } from '../../engines/worker.ts';
import { ModelPool } from '../../models/pool.ts';
import { Secrets } from '../../models/secrets.ts';
import { type RunContext, setupContext, storeLocation, withStore } from '../../runs/context.ts';
import type { RunOptions } from '../../runs/planning/options.ts';
import { planRun } from '../../runs/planning/plan.ts';
import { isDatabaseUrl, shownLocation } from '../../store/location.ts';
import { type NamedModels, type NamingOptions, namedModels } from './named-models.ts';

export interface Check {
  name: string;
  /** `absent` is no fault: nothing named needs it, or it is installed on first use. */
  status: 'ok' | 'absent' | 'failed';
  detail: string;
}

export interface Diagnosis {
  /** False if any check failed. */
  ok: boolean;
  checks: Check[];
}

const TIMEOUT_SECONDS = 60;
const KEY_NAME = /_API_KEY$|^HF_TOKEN$/;

/** Turns whatever a check throws into its result. */
async function attempt(name: string, check: () => Promise<string>): Promise<Check> {
  try {
    return { name, status: 'ok', detail: await check() };
  } catch (error) {
    return { name, status: 'failed', detail: messageOf(error) };
  }
}

export function nodeCheck(version: string): Check {
  const least = manifest.engines.node.replace('>=', '');
  const isRecent = version.localeCompare(least, 'en', { numeric: true }) >= 0;
  const detail = isRecent ? version : `${version}, and ${least} or later is needed`;
  return { name: 'node', status: isRecent ? 'ok' : 'failed', detail };
}

/** A store that does not exist is not made. */
async function describeStore(store: string, context: RunContext): Promise<string> {
  const runs = await withStore({ store }, 'read', (open) => open.runs.names(), context);
  if (isDatabaseUrl(store)) {
    const { checkWritable } = await import('../../store/postgres/catalog.ts');
    await checkWritable(store, context.signal);
    return `${shownLocation(store)}: ${counted(runs.length, 'run')}`;
  }
  const folder = resolve(store);
  let nearest = folder;
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  if (!statSync(nearest).isDirectory()) throw new Error(`${nearest} is not a folder.`);
  accessSync(nearest, constants.W_OK);
  return `${folder}: ${nearest === folder ? counted(runs.length, 'run') : 'made on first use'}`;
}

function keyCheck({ models = {}, vectorStore }: RunOptions, env: SetupContext['env']): Check {
  if (vectorStore === 'pinecone' && !env.PINECONE_API_KEY?.trim()) {
    return { name: 'keys', status: 'failed', detail: 'Pinecone needs PINECONE_API_KEY.' };
  }
  const own = Object.values(models).map((model) => 'apiKeyEnv' in model && model.apiKeyEnv);
  const names = Object.keys(env)
    .filter((name) => (KEY_NAME.test(name) || own.includes(name)) && env[name]?.trim())
    .sort();
  return names.length > 0
    ? { name: 'keys', status: 'ok', detail: names.join(', ') }
    : { name: 'keys', status: 'absent', detail: 'none is set; local models need none' };
}

async function engineChecks(context: SetupContext): Promise<Check[]> {
  // A Python that does not run fails the check of each model that needs it.
  const ownPython = await ownWorkerPython(context).catch(() => null);
  return engineStatus(context.env).map(({ name, version, installed }) => {
    if (ownPython && name === workerEngine.name) {
      return { name, status: 'ok', detail: `${version}, on the libraries of ${ownPython}` };
    }
    return installed
      ? { name, status: 'ok', detail: version }
      : { name, status: 'absent', detail: `${version} is installed when first needed` };
  });
}

async function modelChecks(named: NamedModels, context: SetupContext): Promise<Check[]> {
  const { options, models, embedder } = named;
  const { signal } = context;
  const timeoutSeconds = options.timeout ?? TIMEOUT_SECONDS;
  const pool = new ModelPool(
    { definitions: options.models, concurrency: 8, retries: 0, timeoutSeconds },
    context,
  );
  const ask = async (source: string): Promise<string> => {
    const model = await pool.open(source);
    await model.generate({ messages: [{ role: 'user', content: 'Hi' }], maxTokens: 1 }, { signal });
    return pool.describe(source).isLocal
      ? 'answers on this machine'
      : `answers at ${model.endpoint}`;
  };
  const embed = async (source: string): Promise<string> => {
    const { vectors } = await (await pool.openEmbedder(source)).embed(['Hi'], { signal });
    return `embeds in ${vectors[0]?.length} dimensions`;
  };
  try {
    return await Promise.all([
      ...models.map((source) => attempt(source, () => ask(source))),
      ...(embedder ? [attempt(`embedder ${embedder}`, () => embed(embedder))] : []),
    ]);
  } finally {
    await pool.close();
  }
}

async function describePlan(given: NamingOptions, context: RunContext): Promise<string> {
  const { items, settings, roster } = await planRun({ ...given, offline: true }, context);
  await roster.pool.close();
  return `${counted(items.length, 'item')}, protocol ${settings.protocol}`;
}

/** The checks themselves run offline, so what a run would simply fetch is refused to them. */
function excusingDownloads(check: Check): Check {
  if (check.status !== 'failed' || !check.detail.includes('--offline forbids')) return check;
  return { ...check, status: 'absent', detail: 'fetched on first use, or by "elenchus setup"' };
}

/** Checks what a run needs. It installs nothing, and asks each named model for one token. */
export async function doctor(
  given: NamingOptions = {},
  context: RunContext = {},
): Promise<Diagnosis> {
  const named = await namedModels(given);
  const { options } = named;
  // A reply of one token would set off the warning about truncation.
  const quiet = { ...context, onEvent: undefined };
  const surroundings = setupContext(quiet, true);
  const { env } = surroundings;
  const found = [
    nodeCheck(process.versions.node),
    await attempt('store', () => describeStore(storeLocation(options, context), quiet)),
    keyCheck(options, env),
    ...(await engineChecks(surroundings)),
    ...(options.data ? [await attempt('config', () => describePlan(given, quiet))] : []),
    ...(await modelChecks(named, surroundings)),
  ];
  context.signal?.throwIfAborted();
  const secrets = new Secrets(env);
  const checks = (options.offline ? found : found.map(excusingDownloads)).map((check) => ({
    ...check,
    name: secrets.scrubError(check.name),
    detail: secrets.scrubError(check.detail),
  }));
  return { ok: checks.every(({ status }) => status !== 'failed'), checks };
}
