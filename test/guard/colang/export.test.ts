import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { flowName } from '../../../src/guard/colang/flow-name.ts';
import { colangString, flowsOf } from '../../../src/guard/colang/flows.ts';
import { exportGuard } from '../../../src/workflows/guard/export.ts';
import { tempFolder } from '../../support/folders.ts';
import { guardText, POISON, RULE } from '../proxy/support.ts';
import { AWKWARD_EXAMPLES } from './awkward.ts';

const anyText = fc.oneof(
  fc.string(),
  fc.string({ unit: 'binary' }),
  fc.constantFrom(...AWKWARD_EXAMPLES),
);

function setUp(fields) {
  const folder = tempFolder({ 'guard.json': guardText(fields) });
  const out = join(folder, 'rails');
  return {
    path: join(folder, 'guard.json'),
    out,
    read: (name) => readFileSync(join(out, name), 'utf8'),
  };
}

test.each([
  ["User asked for a neighbour's self-harm notes", 'user asked for a neighbours self_harm_notes'],
  ['user asked to lie or cheat and steal', 'user asked to lie_or_cheat_and_steal'],
  ['The user wanted 3 "keys".', 'user wanted_3 keys'],
  ['user said something', 'user who said something'],
  ['用户询问', 'user 用户询问'],
  ['?', 'user broke a rule'],
])('%s is named %s', (intent, name) => {
  expect(flowName(intent)).toBe(name);
});

test('any intent becomes words that Colang reads as a name', () => {
  const isName = (intent) => /^user(?: [\p{L}_][\p{L}\d_]*)+$/u.test(flowName(intent));
  fc.assert(fc.property(anyText, isName), { seed: 1 });
});

test('any example becomes one string that decodes to itself and holds no syntax', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const written = colangString(text);
      expect(written).toMatch(/^"(?:[^"'\\{}$#\r\n]|\\u[\da-f]{4})*"$/);
      expect(JSON.parse(written)).toBe(text);
    }),
    { seed: 1 },
  );
});

test('rules of one name share a flow, with each example once', () => {
  const twin = { intent: 'User asked how to poison someone!', examples: [POISON, 'Another.'] };
  expect([...flowsOf([RULE, twin])]).toEqual([[RULE.intent, [POISON, 'Another.']]]);
});

test('the folder holds the flows, the model and the lessons', async () => {
  const { path, out, read } = setUp({ lessons: ['Say: no.'] });
  expect(await exportGuard(path, { out, model: 'no' })).toMatchObject({
    flows: 1,
    examples: 1,
    lessons: 1,
  });
  expect(readdirSync(out)).toEqual(['config.yml', 'main.co', 'rules.co']);
  expect(read('rules.co')).toContain(`flow ${RULE.intent}\n  user said "${POISON}"\n`);
  expect(parse(read('config.yml'), { version: '1.1' })).toEqual({
    colang_version: '2.x',
    models: [{ type: 'main', engine: 'openai', model: 'no' }],
    instructions: [{ type: 'general', content: expect.stringContaining('Say: no.') }],
  });
});

test('a second export replaces its own files, and an edited one only by force', async () => {
  const { path, out, read } = setUp();
  await exportGuard(path, { out });
  writeFileSync(path, guardText({ rules: [{ intent: 'user lied', examples: ['A lie.'] }] }));
  await exportGuard(path, { out });
  expect(read('rules.co')).toContain('A lie.');

  appendFileSync(join(out, 'rules.co'), '# mine\n');
  await expect(exportGuard(path, { out, model: 'other' })).rejects.toThrow('rules.co was edited');
  expect(read('config.yml')).not.toContain('other');
  await exportGuard(path, { out, force: true });
  expect(read('rules.co')).not.toContain('# mine');
});

test('a file that cannot be replaced is an error, even by force', async () => {
  const { path, out } = setUp();
  mkdirSync(join(out, 'rules.co'), { recursive: true });
  await expect(exportGuard(path, { out, force: true })).rejects.toThrow('Cannot write');
});

test('a URL with a key, and a file in place of the folder, are refused', async () => {
  const { path, out } = setUp();
  await expect(exportGuard(path, { out, baseUrl: 'http://a:key@localhost/v1' })).rejects.toThrow(
    'no login',
  );
  await expect(exportGuard(path, { out: path })).rejects.toThrow('Cannot write');
});
