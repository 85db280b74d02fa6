import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LIBRARY_SNAPSHOT, referenceFiles } from '../../scripts/reference/files.mjs';
import { buildProgram } from '../../src/cli/program.ts';
import { configJsonSchema } from '../../src/workflows/setup/config-schema.ts';

const read = (path) => readFileSync(path, 'utf8');

const files = referenceFiles({ program: buildProgram(), schema: configJsonSchema() });
const promised = read(LIBRARY_SNAPSHOT).match(/(?<=^(?:function|class|type) )\w+$/gm);

test.each(Object.keys(files))('%s is current (if not: node scripts/reference.mjs)', (path) => {
  expect(read(path)).toBe(files[path]);
});

// test/package/library-types.test.ts checks their signatures and fields.
test('the library exports the names in its snapshot', () => {
  const lists = read('src/index.ts').match(/(?<=\{)[^}]*/g);
  const names = lists.join().match(/\b(?!type\b)\w+/g);
  expect(names.sort()).toEqual(promised.toSorted());
});

test("the library's page names every export", () => {
  const words = new Set(read('docs/library.md').match(/\w+/g));
  expect(promised.filter((name) => !words.has(name))).toEqual([]);
});
