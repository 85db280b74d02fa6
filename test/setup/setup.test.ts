import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { engineStatus } from '../../src/engines/status.ts';
import { setup } from '../../src/workflows/setup/setup.ts';
import { tempFolder } from '../support/folders.ts';

test('a remote model needs nothing', async () => {
  const env = { ELENCHUS_CACHE: tempFolder() };
  const { models, engines } = await setup({ model: 'openai:gpt', offline: true }, { env });
  expect(models).toEqual([{ name: 'openai:gpt', path: null }]);
  expect(engines.filter(({ installed }) => installed)).toEqual([]);
});

test("a config's alias with no role stands in for the default model", async () => {
  const config = 'data: starter\nmodels: {bot: {model: "openai:bot"}}\n';
  const folder = tempFolder({ 'harden.yaml': config, 'run.yaml': `${config}judge: bot` });
  const setUp = (file) =>
    setup({ config: join(folder, file), offline: true }, { env: { ELENCHUS_CACHE: folder } });
  expect((await setUp('harden.yaml')).models).toEqual([{ name: 'bot', path: null }]);
  await expect(setUp('run.yaml')).rejects.toThrow('SmolLM2-360M');
});

test('a local model needs its engine, and no other', async () => {
  const folder = tempFolder({ 'm.gguf': '' });
  const env = { ELENCHUS_CACHE: folder };
  const file = join(folder, 'm.gguf');
  const options = { model: `local:${file}`, offline: true };
  await expect(setup(options, { env })).rejects.toThrow(/node-llama-cpp .* is not installed/);
  mkdirSync(engineStatus(env)[0].folder, { recursive: true });
  expect((await setup(options, { env })).models).toEqual([{ name: `local:${file}`, path: file }]);
});

test('with no names it wants the default model, and a wrong name stops it first', async () => {
  const context = { env: { ELENCHUS_CACHE: tempFolder() } };
  await expect(setup({ offline: true }, context)).rejects.toThrow('SmolLM2-360M');
  await expect(setup({ model: ['local', 'opnai:x'], offline: true }, context)).rejects.toThrow(
    'Did you mean "openai"?',
  );
});
