import { execFile } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { inject } from 'vitest';
import { cli } from '../support/cli.ts';
import { tempFolder } from '../support/folders.ts';

/** Runs an example's script against the scripted endpoint. It throws if the script fails. */
export async function runExample(name, env = { ELENCHUS_CACHE: tempFolder() }) {
  const command = `#!/bin/sh\nexec "${process.execPath}" "${inject('command')}" "$@"\n`;
  const bin = tempFolder({ elenchus: command });
  chmodSync(join(bin, 'elenchus'), 0o755);
  const folder = tempFolder();
  const PATH = bin + delimiter + process.env.PATH;
  const { stdout } = await promisify(execFile)(resolve('examples', name, 'run.sh'), [folder], {
    env: { ...process.env, ...env, PATH, ENDPOINT: '' },
  });
  return {
    stdout,
    read: (file) => readFileSync(join(folder, file), 'utf8'),
    json: async (...args) => (await cli([...args, '--json'], { cwd: folder })).json(),
    debates: async (run) => {
      const exported = await cli(['export', run, '--format', 'jsonl'], { cwd: folder });
      return exported.stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
    },
  };
}
