import { tablesSuite } from '../store/tables.suite.ts';
import { privatePostgres } from '../support/postgres.ts';

const postgres = privatePostgres();
/** It orders text as a dictionary does, and not by bytes. */
const IN_ENGLISH = "template template0 locale_provider icu icu_locale 'en'";

tablesSuite(() => postgres.newDatabase(IN_ENGLISH));
