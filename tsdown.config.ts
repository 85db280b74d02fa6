import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { defineConfig } from 'tsdown';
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

/** Loading their 350 files would be half of a run's start-up. Their types stay imports. */
const BUNDLED = ['kysely', 'zod'];

const licences = (): string =>
  BUNDLED.map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`).join(
    '\n\n',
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
  define: { SOURCE_HASH: JSON.stringify(sourceHash()) },
  hooks: {
    'build:done': async ({ options: { outDir } }) => {
      writeFileSync(join(outDir, 'THIRD-PARTY-LICENSES'), licences());
      await buildPage(join(outDir, 'page')).catch((error: Error) => {
        // A broken page stops a release, and not the work on other commands.
        if (outDir === resolve('dist')) throw error;
        console.error(`The viewer's page was not built: ${error.message}`);
      });
    },
  },
});
