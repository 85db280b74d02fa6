import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { panel, storeWith } from '../ledger/support.ts';
import { cli } from '../support/cli.ts';

test('ledger and replay print their tables and write their files', async () => {
  const cwd = await storeWith({
    run: [panel('AAB BBB BBB', { id: '1' }), panel('BBA BBA AAA', { id: '2' })],
    vote: [panel('AAA', { id: '1' }), panel('BBB', { id: '2' })],
  });
  const elenchus = (line) => cli([...line.split(' '), '--store', cwd], { cwd });
  const written = (name) => JSON.parse(readFileSync(join(cwd, name), 'utf8'));

  const ledger = await elenchus('ledger run --audit --vote vote --card card.json');
  expect(ledger.status).toBe(0);
  expect(ledger.stdout).toMatch(/1 collapsed[\s\S]*run minus vote[\s\S]*final-tag-only/);
  expect(written('card.json').signed_utility.collapses_prevented).toBe(1);

  const replay = await elenchus('replay run --policy any-flip --save-policy policy.json');
  expect(replay.stdout).toMatch(/any-flip +1 +1 +0 +\+50\.00/);
  expect(written('policy.json').gate).toEqual({ kind: 'fixed', name: 'any-flip' });

  const refused = await elenchus('replay run --policy stump --json');
  expect([refused.status, refused.json().error.code]).toEqual([2, 'usage']);
});
