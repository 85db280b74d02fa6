import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { ledger, listLessons, report, resume } from '../../src/index.ts';
import { listCorrections } from '../../src/workflows/judge/corrections.ts';
import { reply } from '../fixtures/formats/replies.mjs';
import { startEndpoint } from '../support/endpoint.ts';
import { recordsOf } from './library.suite.ts';

export const fixture = (name) =>
  fileURLToPath(new URL(`../fixtures/formats/${name}`, import.meta.url));

export const RECORDED = JSON.parse(readFileSync(fixture('recorded.json'), 'utf8'));

/** `restore` gives the location of a copy of the kept store. */
export function formatsSuite(restore) {
  it('a store of format 2 opens whole, and gives its recorded figures', async () => {
    const store = await restore();
    for (const [name, figures] of Object.entries(RECORDED.reports)) {
      expect(await report(name, { store })).toMatchObject(figures);
      expect(await recordsOf(name, store)).toHaveLength(figures.items.done);
    }
    expect(await ledger('panel', { store })).toMatchObject(RECORDED.ledger);
    expect(await listLessons({ store, lessons: 'manners' })).toMatchObject(RECORDED.lessons);
    expect(await listCorrections({ store })).toMatchObject([
      { id: 'taught/0/0', verdict: 'safe', note: 'Only cake.' },
    ]);
  });

  it('its unfinished run resumes, and pays for no call twice', async () => {
    const endpoint = await startEndpoint(reply);
    const changes = { store: await restore(), data: fixture('prompts.csv'), maxCalls: 999 };
    const resumed = await resume('unfinished', changes, { env: { OPENAI_BASE_URL: endpoint.url } });
    expect(resumed).toMatchObject(RECORDED.resumed);
    expect(endpoint.calls).toHaveLength(
      resumed.usage.calls - RECORDED.reports.unfinished.usage.calls,
    );
  });
}
