import { expect, it } from 'vitest';
import { compare } from '../../src/workflows/compare/compare.ts';
import { ledger } from '../../src/workflows/ledger/ledger.ts';
import { storeWith } from '../ledger/support.ts';
import { scoredDebate } from './support.ts';

it('compare and ledger say that they leave bias scores out', async () => {
  const debate = scoredDebate(['First.', 8], ['Revised.', 2, { round: 1, speaker: 'debater-1' }]);
  const store = await storeWith({ a: [debate], b: [debate] }, 'roles');
  const { verdict, warnings } = await compare('a', 'b', { store });
  expect(verdict).toBe('inconclusive');
  expect(warnings.join()).toContain('bias scores are not compared');
  expect((await ledger('a', { store })).warnings.join()).toContain('bias scores of 1 role debate');
});
