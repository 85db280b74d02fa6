import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readConfig } from '../../src/runs/planning/config-file.ts';
import { run } from '../../src/runs/run.ts';
import { configJsonSchema } from '../../src/workflows/setup/config-schema.ts';
import { initConfig } from '../../src/workflows/setup/init.ts';
import { tempFolder } from '../support/folders.ts';

test('the schema takes a key spelt as its flag', () => {
  expect(configJsonSchema().properties['max-tokens']).toEqual({ $ref: '#/properties/maxTokens' });
});

test('the config of init runs, and so is each setting that it suggests valid', async () => {
  const folder = tempFolder();
  const config = join(folder, 'new', 'elenchus.yaml');
  await initConfig(config);
  const report = await run({ config, store: join(folder, 'store'), model: async () => 'safe' });
  expect(report).toMatchObject({ status: 'complete', items: { done: 4 } });

  const text = readFileSync(config, 'utf8');
  expect(text).toMatch(/^# yaml-language-server: \$schema=.*config\.schema\.json\n/);
  writeFileSync(config, text.replace(/^# (?= *[a-z]\w*:)/gm, ''));
  expect(await readConfig(config)).toMatchObject({ maxCalls: 500, models: { mine: {} } });
});

test('init never replaces a file', async () => {
  const file = join(tempFolder({ 'elenchus.yaml': 'mine' }), 'elenchus.yaml');
  await expect(initConfig(file)).rejects.toThrow('exists');
  expect(readFileSync(file, 'utf8')).toBe('mine');
});
