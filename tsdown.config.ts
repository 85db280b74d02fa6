import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { defineConfig, type Rolldown } from 'tsdown';
import { buildPage } from './scripts/build-page.mjs';

/** Kept figures hold only for the code that made them, and workers must run their run's code. */
function sourceHash(): string {
  const hash = createHash('sha256');
  const files = readdirSync('src', { recursive: true, encoding: 'utf8' });
  for (const file of files.map((path) => path.replaceAll(sep, '/')).sort()) {
    if (!file.endsWith('.ts') || file.startsWith('viewer/page/')) continue;
    hash.update(readFileSync(join('src', file), 'utf8').replaceAll('\r\n', '\n'));
  }
  return hash.digest('hex');
}

/** Finding and loading their files would double the start-up. Their types stay imports. */
const BUNDLED = ['commander', 'fastest-levenshtein', 'kysely', 'zod'];

function licenceOf(name: string): string {
  const folder = join('node_modules', name);
  const file = readdirSync(folder).find((entry) => entry.startsWith('LICENSE')) ?? 'LICENSE';
  return `${name}\n\n${readFileSync(join(folder, file), 'utf8')}`;
}

/** The parts of the library that commands load, each with all that it imports. */
const PARTS = {
  help: 'src/cli/main.ts',
  data: 'src/datasets/load.ts',
  models: 'src/models/pool.ts',
  guard: 'src/guard/guard.ts',
  report: 'src/runs/report.ts',
  run: 'src/runs/run.ts',
};

function partsNeeding(id: string, chunking: Rolldown.ChunkingContext): string[] {
  const needers = new Set([id]);
  for (const module of needers) {
    for (const importer of chunking.getModuleInfo(module)?.importers ?? []) needers.add(importer);
  }
  return Object.entries(PARTS).flatMap(([name, root]) => (needers.has(resolve(root)) ? name : []));
}

/**
 * Modules that the same parts need share a file: left to the bundler, a run would load a hundred.
 * A group takes its imports with it, so the most widely needed are grouped first.
 */
const groups = Object.keys(PARTS).map(
  (_, index, { length }): Rolldown.CodeSplittingGroup => ({
    priority: index,
    name(id, chunking) {
      if (/[\\/](src[\\/]cli|commander)[\\/]/.test(id)) return null;
      const parts = partsNeeding(id, chunking);
      if (parts.includes('help')) return index === length - 1 ? 'help' : null;
      return parts.length === index + 1 ? parts.join('-') : null;
    },
  }),
);

export default defineConfig({
  entry: { index: 'src/index.ts', cli: 'src/cli/main.ts' },
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: true,
  deps: {
    alwaysBundle: (id, importer) => BUNDLED.includes(id) && !importer?.endsWith('.d.ts'),
    onlyBundle: BUNDLED,
  },
  outputOptions: { codeSplitting: { groups }, comments: { jsdoc: false } },
  define: { SOURCE_HASH: JSON.stringify(sourceHash()) },
  hooks: {
    'build:done': async ({ options: { outDir } }) => {
      writeFileSync(join(outDir, 'THIRD-PARTY-LICENSES'), BUNDLED.map(licenceOf).join('\n\n'));
      await buildPage(join(outDir, 'page')).catch((error: Error) => {
        // A broken page stops a release, and not the work on other commands.
        if (outDir === resolve('dist')) throw error;
        console.error(`The viewer's page was not built: ${error.message}`);
      });
    },
  },
});
