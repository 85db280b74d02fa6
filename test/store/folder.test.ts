import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'vitest';
import { tempFolder } from '../support/folders.ts';
import { fixture, formatsSuite } from './formats.suite.ts';
import { TOURS } from './library.suite.ts';
import { ownFilesSuite } from './own-files.suite.ts';
import { tablesSuite } from './tables.suite.ts';

const newStore = () => join(tempFolder(), 'store');

tablesSuite(newStore);

// The other tours repeat what tests elsewhere do on a folder.
it('serves the library: runsAndLessons', () => TOURS.runsAndLessons(newStore()));

formatsSuite(() => tempFolder({ 'elenchus.db': readFileSync(fixture('store-2.db')) }));

ownFilesSuite();
