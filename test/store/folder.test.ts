import { join } from 'node:path';
import { it } from 'vitest';
import { tempFolder } from '../support/folders.ts';
import { TOURS } from './library.suite.ts';
import { tablesSuite } from './tables.suite.ts';

const newStore = () => join(tempFolder(), 'store');

tablesSuite(newStore);

// The other tours repeat what tests elsewhere do on a folder.
it('serves the library: runsAndLessons', () => TOURS.runsAndLessons(newStore()));
