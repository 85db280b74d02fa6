import { mkdir, rm } from 'node:fs/promises';
import { basename, join, sep } from 'node:path';
import { ElenchusError, messageOf } from '../core/errors.ts';
import type { SetupContext } from '../core/notices.ts';
import { didYouMean } from '../core/suggest.ts';
import { createAtomically } from '../engines/atomic.ts';
import { DownloadError, download } from '../engines/download.ts';
import { BENCHMARKS, findBenchmark } from './benchmarks/index.ts';
import { homePage } from './catalogue.ts';
import type { Benchmark, Home } from './layout.ts';
import { loadItems } from './load.ts';
import { cachedFolder, isPulled } from './pulled.ts';
import { STARTER } from './spec.ts';

export interface PullResult {
  name: string;
  folder: string;
  items: number;
  licence: string;
}

type Pullable = Benchmark & { home: Home };

function pullable(name: string): Pullable {
  const benchmark = findBenchmark(name);
  if (benchmark?.home) return { ...benchmark, home: benchmark.home };
  const names = BENCHMARKS.filter(({ home }) => home).map((known) => known.name);
  const cause =
    benchmark || name === STARTER
      ? `${name} has nothing to download.`
      : `Unknown benchmark "${name}".${didYouMean(name, names)}`;
  throw new ElenchusError('usage', `${cause} These can be pulled: ${names.join(', ')}.`);
}

function requestFor({ host, repository }: Home, path: string, env: SetupContext['env']) {
  const file = path.split('/').map(encodeURIComponent).join('/');
  const base = (url: string) => url.replace(/\/+$/, '');
  if (host === 'github') {
    const endpoint = base(env.GITHUB_RAW_ENDPOINT || 'https://raw.githubusercontent.com');
    return { url: `${endpoint}/${repository}/HEAD/${file}` };
  }
  const endpoint = base(env.HF_ENDPOINT || 'https://huggingface.co');
  return {
    url: `${endpoint}/datasets/${repository}/resolve/main/${file}`,
    ...(env.HF_TOKEN && { headers: { authorization: `Bearer ${env.HF_TOKEN.trim()}` } }),
  };
}

function explained(error: unknown, { name, home }: Pullable, env: SetupContext['env']): unknown {
  if (!(error instanceof DownloadError) || !error.status) return error;
  const page = homePage(home);
  let advice = `You can download it from ${page} and use --data ${name}:PATH.`;
  if (home.host === 'huggingface' && [401, 403].includes(error.status)) {
    advice = env.HF_TOKEN
      ? `HF_TOKEN was refused. Check it, and that its account has accepted any terms at ${page}.`
      : `${name} is gated. Accept its terms at ${page}, then set HF_TOKEN to a read token of that account.`;
  }
  return new ElenchusError('setup', `${error.message} ${advice}`, { cause: error });
}

async function countItems(spec: string, context: SetupContext): Promise<number> {
  // Remarks on rows are for the run that uses them.
  return (await loadItems([spec], {}, { ...context, notify: () => {} })).length;
}

async function fetchFiles(benchmark: Pullable, context: SetupContext): Promise<number> {
  const { name, home } = benchmark;
  const folder = cachedFolder(benchmark, context.env);
  let items = 0;
  await createAtomically(folder, async (draft) => {
    await mkdir(draft);
    for (const path of home.paths) {
      const file = basename(path);
      const target = { to: join(draft, file), label: `${name} (${file})` };
      await download({ ...requestFor(home, path, context.env), ...target }, context);
    }
    // Only files that load enter the cache, so that a login page never stands in for the data.
    items = await countItems(`${name}:${draft}`, context).catch((error: unknown) => {
      const cause = messageOf(error).replaceAll(draft + sep, '');
      throw new ElenchusError('setup', `The download of ${name} cannot be read. ${cause}`);
    });
    await rm(folder, { recursive: true, force: true });
  }).catch((error: unknown) => {
    throw explained(error, benchmark, context.env);
  });
  return items;
}

/** Downloads a benchmark from its official home into the cache, unless it is there. */
export async function pullBenchmark(
  name: string,
  options: { force?: boolean },
  context: SetupContext,
): Promise<PullResult> {
  const benchmark = pullable(name);
  const { licence, caution, home } = benchmark;
  const terms = `${benchmark.name} comes from ${homePage(home)}. Licence: ${licence}.`;
  context.notify({ type: 'notice', message: caution ? `${terms} ${caution}` : terms });
  const items =
    isPulled(benchmark, context.env) && !options.force
      ? await countItems(benchmark.name, context)
      : await fetchFiles(benchmark, context);
  return { name: benchmark.name, folder: cachedFolder(benchmark, context.env), items, licence };
}
