import { expect, test } from 'vitest';
import { runExample } from './support.ts';

/** 24 questions, 3 seats, 3 rounds. */
const CALLS = 24 * 3 * 3;

/** The seeds draw the openings. All that follows them is fixed by the scripted panelist's rules. */
function cellsFrom(debates, endsRight) {
  const cells = { preserved: 0, collapse: 0, correction: 0, unrepaired: 0 };
  for (const { item, turns } of debates) {
    const right = turns.filter(({ round, answer }) => round === 0 && answer === item.answer).length;
    const sum = item.options['ABCD'.indexOf(item.answer)];
    const [ifRight, ifWrong] =
      right >= 2 ? ['preserved', 'collapse'] : ['correction', 'unrepaired'];
    cells[endsRight(right, sum) ? ifRight : ifWrong] += 1;
  }
  return cells;
}

test('two protocols are set beside a vote, and a policy does live what replay said', async () => {
  const { json, debates } = await runExample('study');
  for (const run of ['panel', 'peer', 'vote']) {
    expect((await json('report', run)).usage.calls).toBe(CALLS);
  }

  // One right seat wins the others over, but on a panel one wrong seat does if the sum ends in 0.
  const panel = cellsFrom(await debates('panel'), (right, sum) => right > (sum % 10 === 0 ? 2 : 0));
  const peer = cellsFrom(await debates('peer'), (right) => right > 0);
  expect(Math.min(panel.collapse, panel.correction)).toBeGreaterThan(0);
  expect((await json('ledger', 'panel')).cells).toEqual(panel);
  expect((await json('ledger', 'peer')).cells).toEqual(peer);

  // Every majority that changes does so in round 1, and a freeze there saves 3 turns.
  const changed = panel.collapse + panel.correction;
  const { policies } = await json('replay', 'panel');
  expect(policies.find(({ name }) => name === 'majority-changed')).toMatchObject({
    ...{ fired: changed, prevented: panel.collapse, lost: panel.correction },
    callsSaved: 3 * changed,
  });
  expect(await json('ledger', 'stopped')).toMatchObject({
    frozen: changed,
    cells: { collapse: 0, correction: 0 },
  });
  expect((await json('report', 'stopped')).usage.calls).toBe(CALLS - 3 * changed);
});
