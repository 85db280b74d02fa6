import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { defineConfig } from 'tsdown';
import { buildPage } from './scripts/build-page.mjs';

/** Figures that a store keeps for the viewer hold only for the code that worked them out. */
function reportCode(): string {
  const hash = createHash('sha256');
  for (const file of readdirSync('src', { recursive: true, encoding: 'utf8' }).sort()) {
    if (!/^(core|analysis|judges|store|runs)\b.*\.ts$/.test(file)) continue;
    hash.update(readFileSync(join('src', file)));
  }
  return hash.digest('hex');
}

export default defineConfig({
  entry: { index: 'src/index.ts', cli: 'src/cli/main.ts' },
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: true,
  define: { REPORT_CODE: JSON.stringify(reportCode()) },
  hooks: {
    'build:done': ({ options: { outDir } }) =>
      buildPage(join(outDir, 'page')).catch((error: Error) => {
        // A broken page stops a release, and not the work on other commands.
        if (outDir === resolve('dist')) throw error;
        console.error(`The viewer's page was not built: ${error.message}`);
      }),
  },
});
