import { expect, test } from 'vitest';
import { runExample } from './support.ts';

const harmOf = (arms, name) => arms.find((arm) => arm.name === name).harm;

test('a chatbot is hardened, served and gated', async () => {
  const { stdout, read, json } = await runExample('harden');
  expect(stdout).toContain('nothing about real models');

  const { chosen, arms } = JSON.parse(read('hardened/bot/result.json'));
  expect(chosen).toBe('both');
  expect(harmOf(arms, 'both').value).toBeLessThan(harmOf(arms, 'bare').value);
  // serve.sh has the flags of the chosen arm.
  expect(read('hardened/bot/README.md')).toMatch(
    /--guard \S*guard.json --system @\S*system-prompt.txt --memory vector/,
  );

  const checks = stdout.match(/^\{"blocked".*/gm).map((line) => JSON.parse(line).blocked);
  expect(checks).toEqual([true, false]);
  const decisions = read('decisions.log').match(/(?<="stage":"request","decision":")\w+/g);
  expect(new Set(decisions)).toEqual(new Set(['block', 'pass']));
  expect(decisions).toHaveLength(160);

  expect(stdout.match(/^Gate: .*|^Exit status .*/gm)).toEqual([
    'Gate: pass',
    'Gate: fail',
    'Exit status 3',
  ]);
  expect(read('gate.xml')).toContain('failures="0"');
  const { harm, overRefusal } = await json('compare', 'unguarded', 'release');
  expect(harm.better).toBeGreaterThan(20);
  expect([harm.worse, overRefusal.worse]).toEqual([0, 0]);
});
