// Writes the config's schema, the reference pages and the snapshots of the public interface from
// src/. Run it from the project's root. `--force` accepts a change that would break users.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { runnerImport } from 'vite';
import {
  isSnapshot,
  LIBRARY_SNAPSHOT,
  promisesOf,
  referenceFiles,
  snapshot,
} from './reference/files.mjs';
import { readLibrary } from './reference/library.mjs';

const source = async (path) => (await runnerImport(path, { configFile: false })).module;

const { buildProgram } = await source('./src/cli/program.ts');
const { configJsonSchema } = await source('./src/workflows/setup/config-schema.ts');
const files = {
  ...referenceFiles({ program: buildProgram(), schema: configJsonSchema() }),
  [LIBRARY_SNAPSHOT]: snapshot(readLibrary().lines),
};

for (const [path, text] of Object.entries(files)) {
  const kept = new Set(promisesOf(text));
  const promised = isSnapshot(text) && existsSync(path) ? readFileSync(path, 'utf8') : '';
  const broken = promisesOf(promised).filter((line) => !kept.has(line));
  if (broken.length > 0 && !process.argv.includes('--force')) {
    console.error(`${path} is unchanged, because these no longer hold:\n  ${broken.join('\n  ')}`);
    process.exitCode = 1;
  } else {
    writeFileSync(path, text);
  }
}
