import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { createAtomically } from '../../src/engines/atomic.ts';
import { cacheFolder } from '../../src/engines/cache.ts';
import { converterEngine } from '../../src/engines/converter.ts';
import { engineFolder, ensureEngine } from '../../src/engines/engine.ts';
import { llamaEngine, prebuiltPackage } from '../../src/engines/llama.ts';
import { engineStatus } from '../../src/engines/status.ts';
import { tempFolder } from '../support/folders.ts';
import { setupContext } from './support.ts';

const toyEngine = (install) => ({ name: 'toy', version: '1', pins: [], size: '1 MB', install });
const writeBoth = async (folder) => {
  writeFileSync(join(folder, 'first'), '');
  await setTimeout(20);
  writeFileSync(join(folder, 'second'), '');
};

test.each([
  ['linux', { HOME: '/h' }, '/h/.cache/elenchus'],
  ['linux', { HOME: '/h', XDG_CACHE_HOME: '/x' }, '/x/elenchus'],
  ['darwin', { HOME: '/h' }, '/h/Library/Caches/elenchus'],
  ['win32', { LOCALAPPDATA: '/l' }, '/l/elenchus'],
])('the cache folder on %s with %o', (platform, env, folder) => {
  expect(cacheFolder(env, platform)).toBe(join(folder));
});

test('each platform gets its own build of llama.cpp, or advice', () => {
  expect(prebuiltPackage('darwin', 'arm64')).toBe('@node-llama-cpp/mac-arm64-metal');
  expect(prebuiltPackage('win32', 'x64')).toBe('@node-llama-cpp/win-x64');
  expect(() => prebuiltPackage('freebsd', 'x64')).toThrow(/freebsd on x64.*openai:/);
});

test('an engine is installed once, with a notice, and then works offline', async () => {
  const context = setupContext();
  const offline = { ...context, offline: true };
  await expect(ensureEngine(toyEngine(writeBoth), offline)).rejects.toThrow(/toy 1.*--offline/);
  const folder = await ensureEngine(toyEngine(writeBoth), context);
  expect(context.notices[0].message).toContain('Installing toy 1');
  expect(await ensureEngine(toyEngine(expect.unreachable), offline)).toBe(folder);
});

test('two installations at once leave one whole engine', async () => {
  const context = setupContext();
  const [folder] = await Promise.all([1, 2].map(() => ensureEngine(toyEngine(writeBoth), context)));
  expect(readdirSync(folder)).toEqual(['first', 'second']);
  expect(readdirSync(dirname(folder))).toEqual([basename(folder)]);
});

test('a file that cannot replace its target is an error', async () => {
  const target = join(tempFolder({ 'model/kept': '' }), 'model');
  const write = async (draft) => writeFileSync(draft, 'weights');
  await expect(createAtomically(target, write)).rejects.toThrow(/Cannot write .*model/);
});

test("a dead process's draft is removed, and a live one's is kept", async () => {
  const context = setupContext();
  const engine = toyEngine(writeBoth);
  const drafts = [spawnSync(process.execPath, ['-v']).pid, process.pid].map(
    (pid) => `${engineFolder(engine, context.env)}.partial-${hostname()}-${pid}-0`,
  );
  for (const draft of drafts) mkdirSync(draft, { recursive: true });
  await ensureEngine(engine, context);
  expect(drafts.map(existsSync)).toEqual([false, true]);
});

describe.skipIf(process.platform === 'win32')('with stand-in tools', () => {
  function withTools(scripts, env = {}) {
    const PATH = tempFolder();
    for (const [name, script] of Object.entries(scripts)) {
      writeFileSync(join(PATH, name), `#!/bin/sh\n${script}\n`);
      chmodSync(join(PATH, name), 0o755);
    }
    return setupContext({ PATH, ...env });
  }
  const installed = ({ env }) =>
    engineStatus(env).flatMap((engine) => (engine.installed ? [engine.name] : []));

  test('npm gets the environment without the hub token, and runs no scripts', async () => {
    const context = withTools(
      { npm: 'echo "$npm_config_registry|$HF_TOKEN|$*" > seen' },
      { npm_config_registry: 'mirror', HF_TOKEN: 'secret' },
    );
    const folder = await ensureEngine(llamaEngine, context);
    expect(readFileSync(join(folder, 'seen'), 'utf8')).toMatch(/^mirror\|\|.*--ignore-scripts/);
    expect(installed(context)).toEqual(['node-llama-cpp']);
  });

  test("a failed installation shows the tool's words and installs nothing", async () => {
    const context = withTools({ npm: 'echo no space left >&2; exit 7' });
    await expect(ensureEngine(llamaEngine, context)).rejects.toThrow(/status 7.\nno space left/);
    expect(readdirSync(join(context.env.ELENCHUS_CACHE, 'engines'))).toEqual([]);
  });

  test.each([
    [{}, {}, /python3 was not found.*ELENCHUS_PYTHON/],
    [{ python3: 'echo Python 3.12.1' }, { ELENCHUS_PYTHON: 'mine' }, /mine was not found/],
    [{ python3: 'echo Python 3.8.10' }, {}, /3\.8\.10.*3\.10 or later/],
    [{ python3: 'echo Python 3.12.1', npm: '' }, {}, /git was not found/],
  ])('the converter names the tool that it lacks (%#)', async (scripts, env, message) => {
    await expect(ensureEngine(converterEngine, withTools(scripts, env))).rejects.toThrow(message);
  });
});
