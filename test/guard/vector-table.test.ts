import fc from 'fast-check';
import { expect, it } from 'vitest';
import { assembled } from '../../scripts/assemble-dot.mjs';
import { dot } from '../../src/core/vectors.ts';
import { DOT_WASM } from '../../src/guard/dot-wasm.ts';
import { vectorTable } from '../../src/guard/vector-table.ts';

const vectorsOf = (size) =>
  fc.array(
    fc
      .array(fc.integer({ min: -9, max: 9 }), { minLength: size, maxLength: size })
      .map((values) => Float32Array.from(values)),
    { minLength: 12, maxLength: 14 },
  );

// Small whole numbers multiply and add exactly, in any order. 3,072 of them pass a page of memory.
it.each([1, 15, 16, 17, 384, 3072])('multiplies vectors of %i as a plain loop does', (size) => {
  fc.assert(
    fc.property(vectorsOf(size), (vectors) => {
      const rows = vectors.slice(9);
      const table = vectorTable(rows);
      const scanned = (start, end) =>
        Array.from(table.scan(vectors, start, end), (all) => [...all]);
      const expected = vectors.map((query) => rows.map((row) => dot(row, query)));
      expect(scanned(0, rows.length)).toEqual(expected);
      expect(scanned(1, 2)).toEqual(expected.map((all) => [all[1]]));
      expect(table.between(0, rows.length - 1)).toBe(dot(rows[0], rows.at(-1)));
    }),
    { seed: 1, numRuns: 2 },
  );
});

it('runs the bytes that dot.wat assembles to', async () => {
  expect(DOT_WASM).toBe(await assembled());
});
