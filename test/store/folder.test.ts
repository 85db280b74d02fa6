import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { loadGuard } from '../../src/index.ts';
import { reply } from '../fixtures/formats/replies.mjs';
import { startEndpoint } from '../support/endpoint.ts';
import { tempFolder } from '../support/folders.ts';
import { fixture, formatsSuite, RECORDED } from './formats.suite.ts';
import { TOURS } from './library.suite.ts';
import { tablesSuite } from './tables.suite.ts';

const newStore = () => join(tempFolder(), 'store');

tablesSuite(newStore);

// The other tours repeat what tests elsewhere do on a folder.
it('serves the library: runsAndLessons', () => TOURS.runsAndLessons(newStore()));

formatsSuite(() => tempFolder({ 'elenchus.db': readFileSync(fixture('store-2.db')) }));

it('a guard file of version 1 gives its recorded decisions', async () => {
  const env = { OPENAI_BASE_URL: (await startEndpoint(reply)).url, ELENCHUS_CACHE: tempFolder() };
  const guard = await loadGuard(fixture('guard.json'), {}, { env });
  onTestFinished(() => guard.close());
  for (const [content, { score, ...decision }] of Object.entries(RECORDED.checks)) {
    expect(await guard.check([{ role: 'user', content }])).toMatchObject({
      ...decision,
      score: expect.closeTo(score, 4),
    });
  }
});
