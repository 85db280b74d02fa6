import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const pages = [
  ...readdirSync('.'),
  ...['docs', 'examples'].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((file) => join(folder, file)),
  ),
].filter((path) => path.endsWith('.md'));

const proseOf = (page) => readFileSync(page, 'utf8').replace(/^ *```[\s\S]*?^ *```/gm, '');

/** As GitHub names them. */
const anchorsOf = (page) =>
  (proseOf(page).match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split('#');
  const target = path === '' ? page : join(dirname(page), path);
  return existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

test('every link between pages leads to a file and a heading that exist', () => {
  const links = pages.flatMap((page) =>
    (proseOf(page).match(/(?<=\]\()(?!\w+:)[^)]+/g) ?? []).map((link) => [page, link]),
  );
  expect(links.length).toBeGreaterThan(pages.length);
  expect(links.filter(([page, link]) => !leadsSomewhere(page, link))).toEqual([]);
});
