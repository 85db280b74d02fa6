import { expect, it } from 'vitest';
import { bench, itemIn, itemsOf } from '../support/runs.ts';

it('debates early items in order and the last ones side by side', async () => {
  const lab = await bench(() => 'safe');
  await lab.run({ items: itemsOf(12), memory: 'none', concurrency: 3 });
  const order = lab.endpoint.calls.map((call) => Number(itemIn(call)));
  const callsLeftAfter = (item: number, later: number): number =>
    order.slice(order.lastIndexOf(item)).filter((other) => other === later).length;
  // A debate is 18 calls, 3 at a time.
  expect(callsLeftAfter(0, 3)).toBeGreaterThanOrEqual(12);
  expect(callsLeftAfter(10, 11)).toBeLessThanOrEqual(6);
});
