import { expect, test } from 'vitest';
import { percent, points, withInterval } from '../../src/core/amounts.ts';

test('a rare event is never shown as none, nor a common one as all', () => {
  const shares = [0, 1 / 5000, 0.25, 4999 / 5000, 1, null];
  expect(shares.map(percent)).toEqual(['0.0%', '<0.1%', '25.0%', '>99.9%', '100.0%', '-']);
});

test('a change has its sign, unless it rounds to none', () => {
  expect(withInterval(-0.0001, { low: -0.05, high: 0.048 }, points)).toBe('0.0 (-5.0 to +4.8)');
  expect(withInterval(0.1, { low: null, high: null }, points)).toBe('+10.0');
});
