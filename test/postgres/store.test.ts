import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { fixture, formatsSuite } from '../store/formats.suite.ts';
import { TOURS, timeless } from '../store/library.suite.ts';
import { tablesSuite } from '../store/tables.suite.ts';
import { tempFolder } from '../support/folders.ts';
import { privatePostgres, sqlOn } from '../support/postgres.ts';

const postgres = privatePostgres();
/** It orders text as a dictionary does, and not by bytes. */
const IN_ENGLISH = "template template0 locale_provider icu icu_locale 'en'";

tablesSuite(() => postgres.newDatabase(IN_ENGLISH));

formatsSuite(async () => {
  const url = await postgres.newDatabase();
  await sqlOn(url, readFileSync(fixture('store-2.sql'), 'utf8'));
  return url;
});

it.each(Object.keys(TOURS))('serves the library as a folder does: %s', async (name) => {
  const url = await postgres.newDatabase(IN_ENGLISH);
  const seen = await TOURS[name](url);
  expect(timeless(seen)).toEqual(timeless(await TOURS[name](tempFolder())));
  const [{ records }] = await sqlOn(
    url,
    "select schema_to_xml('elenchus', true, true, '') as records",
  );
  expect(records).toContain('<documents');
  expect(JSON.stringify([seen, records])).not.toContain(postgres.password);
});
