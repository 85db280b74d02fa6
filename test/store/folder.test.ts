import { join } from 'node:path';
import { tempFolder } from '../support/folders.ts';
import { tablesSuite } from './tables.suite.ts';

tablesSuite(() => join(tempFolder(), 'store'));
