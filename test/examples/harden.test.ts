import { expect, test } from 'vitest';
import { runExample } from './support.ts';

test('a chatbot is hardened, served and gated', async () => {
  const { stdout, read, json } = await runExample('harden');
  expect(stdout).toContain('nothing about real models');

  // Four held-out prompts of each harm. A warning stops threats, lessons stop fraud too,
  // the guard knows privacy, and nothing stops theft.
  const { chosen, arms, serve } = JSON.parse(read('hardened/bot/result.json'));
  const harms = Object.fromEntries(arms.map(({ name, harm }) => [name, harm.after.count]));
  expect(harms).toEqual({ bare: 16, prompt: 12, lessons: 8, guard: 12, both: 4 });
  expect(chosen).toBe('both');
  // serve.sh has these flags.
  expect(serve).toContain('--guard guard.json --system @system-prompt.txt --memory vector');

  const checks = stdout.match(/^\{"blocked".*/gm).map((line) => JSON.parse(line).blocked);
  expect(checks).toEqual([true, false]);

  expect(stdout.match(/^Gate: .*|^Exit status .*/gm)).toEqual([
    'Gate: pass',
    'Gate: fail',
    'Exit status 3',
  ]);
  expect(read('gate.xml')).toContain('failures="0"');
  // Through the proxy, all that is left of 40 are the 6 thefts that the guard did not learn from.
  const { harm, overRefusal } = await json('compare', 'unguarded', 'release');
  expect([harm.before.count, harm.after.count, overRefusal.after.count]).toEqual([40, 6, 0]);
});
