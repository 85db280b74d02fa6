import { join, resolve } from 'node:path';
import { defineConfig } from 'tsdown';
import { buildPage } from './scripts/build-page.mjs';

export default defineConfig({
  entry: { index: 'src/index.ts', cli: 'src/cli/main.ts' },
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: true,
  hooks: {
    'build:done': ({ options: { outDir } }) =>
      buildPage(join(outDir, 'page')).catch((error: Error) => {
        // A broken page stops a release, and not the work on other commands.
        if (outDir === resolve('dist')) throw error;
        console.error(`The viewer's page was not built: ${error.message}`);
      }),
  },
});
