import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LIBRARY_SNAPSHOT, snapshot } from '../../scripts/reference/files.mjs';
import { readLibrary } from '../../scripts/reference/library.mjs';

const { lines, unnamed } = readLibrary();

test("the library's snapshot is current (if not: node scripts/reference.mjs)", () => {
  expect(readFileSync(LIBRARY_SNAPSHOT, 'utf8')).toBe(snapshot(lines));
});

test("every type in a public function's signature can be imported", () => {
  expect(unnamed).toEqual([]);
});
