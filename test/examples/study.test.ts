import { expect, test } from 'vitest';
import { runExample } from './support.ts';

test('two protocols are set beside a vote, and a policy does live what replay said', async () => {
  const { stdout, json } = await runExample('study');
  expect(stdout.match(/^Debate minus vote/gm)).toHaveLength(2);
  // 24 questions, each in 9 calls.
  expect(stdout).toMatch(/^vote \(vote\) .* 216 /m);

  const panel = await json('ledger', 'panel');
  const peer = await json('ledger', 'peer');
  expect(panel.cells).toEqual(PANEL);
  expect(peer.cells).toEqual(PEER);

  const { policies } = await json('replay', 'panel');
  const replayed = policies.find(({ name }) => name === 'majority-changed');
  const stopped = await json('ledger', 'stopped');
  expect(replayed).toMatchObject({ prevented: panel.cells.collapse, fired: stopped.frozen });
  expect(stopped.cells.collapse).toBe(0);
  expect((await json('report', 'stopped')).usage.calls).toBe(216 - replayed.callsSaved);
});
