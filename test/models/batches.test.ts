import { expect, it } from 'vitest';
import { batchesOf } from '../../src/models/local/batches.ts';

const lengthsOf = (lengths) =>
  batchesOf(lengths.map((length) => ({ tokens: Array(length).fill(1) }))).map((batch) =>
    batch.map(({ tokens }) => tokens.length),
  );

it('batches windows of like length, and no more tokens than one long window has', () => {
  expect(lengthsOf([])).toEqual([]);
  expect(lengthsOf([12, 60, 20, 256])).toEqual([[256], [60], [20, 12]]);
  expect(lengthsOf([100, 100, 100])).toEqual([[100, 100], [100]]);
});
