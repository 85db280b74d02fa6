import { shareSession } from './support/session.ts';
// The suites are one test file, so that they share a browser and a store. Select with `-t`.
import './suites/runs.ts';
import './suites/live.ts';
import './suites/debates.ts';
import './suites/ledger.ts';
import './suites/studies.ts';
import './suites/file.ts';
import './suites/hostile.ts';
import './suites/access.ts';
import './suites/review.ts';

shareSession();
