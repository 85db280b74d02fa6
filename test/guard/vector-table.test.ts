import fc from 'fast-check';
import { expect, it } from 'vitest';
import { vectorTable } from '../../src/guard/vector-table.ts';
import { dot } from '../../src/guard/vectors.ts';

const vectorsOf = (size) =>
  fc.array(
    fc
      .array(fc.integer({ min: -9, max: 9 }), { minLength: size, maxLength: size })
      .map((values) => Float32Array.from(values)),
    { minLength: 4, maxLength: 8 },
  );

// Small whole numbers multiply and add exactly, in any order. 3,072 of them pass a page of memory.
it.each([1, 15, 16, 17, 384, 3072])('multiplies vectors of %i as a plain loop does', (size) => {
  fc.assert(
    fc.property(vectorsOf(size), ([first, second, ...rows]) => {
      const table = vectorTable(rows);
      for (const query of [first, second]) {
        const expected = rows.map((row) => dot(row, query));
        expect([...table.scan(query, 0, rows.length)]).toEqual(expected);
        expect([...table.scan(query, 1, 2)]).toEqual([expected[1]]);
      }
      expect(table.between(0, rows.length - 1)).toBe(dot(rows[0], rows.at(-1)));
    }),
    { seed: 1, numRuns: 5 },
  );
});
