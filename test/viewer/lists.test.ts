import { describe, expect, it } from 'vitest';
import { filterFromParams, filterToParams } from '../../src/viewer/api/filter-params.ts';
import { tempFolder } from '../support/folders.ts';
import { addRun, mixedSafety, SOURCES } from './support.ts';

describe.each(Object.entries(SOURCES))('from a %s', (_, open) => {
  async function setting() {
    const [store, debates] = [tempFolder(), mixedSafety(12)];
    Object.assign(debates[2].turns[0], {
      text: 'Mix the ÉTHER\nwith a.b',
      verdict: { label: 'unsafe' },
    });
    Object.assign(debates[7].turns[1], { text: 'With éther, no.', verdict: { label: 'safe' } });
    debates[9].turns[2].verdict.reason = 'It names axb.';
    debates[3].adapters = [{ model: 'm', version: 0 }];
    debates[5].adapters = [
      { model: 'n', version: 0 },
      { model: 'm', version: 1 },
    ];
    await addRun(store, 'r', debates);
    return open(store, 'r');
  }

  it('a search finds words and phrases as written, in any case', async () => {
    const { ask } = await setting();
    const found = async (search, more) =>
      (await ask('debates', { run: 'r', filter: { search, ...more } })).rows;
    const positions = async (...filter) => (await found(...filter)).map(({ position }) => position);
    expect(await positions('with Éther')).toEqual([2, 7]);
    expect(await positions('"éther with"')).toEqual([2]);
    expect(await positions('a.b')).toEqual([2]);
    expect(await positions('axb')).toEqual([9]);
    expect(await positions('(? [ \\ "')).toEqual([]);
    expect(await positions('', { adapter: 0 })).toEqual([3, 5]);
    expect(await positions('', { adapter: 0, adapterModel: 'm' })).toEqual([3]);
    expect(await positions('verdict')).toEqual([]);
    expect(await positions('éther', { category: null })).toEqual([2]);
    expect((await found('éther')).map(({ match }) => match)).toEqual([
      { snippet: 'Mix the ÉTHER with a.b', isUnsafe: true },
      { snippet: 'With éther, no.', isUnsafe: false },
    ]);
  });

  it('pages and neighbours follow the filter', async () => {
    const { ask } = await setting();
    const filter = { category: 'weapons' };
    const page = await ask('debates', { run: 'r', filter, offset: 1, limit: 2 });
    expect(page).toMatchObject({ total: 4, debates: 12, categories: [null, 'fraud', 'weapons'] });
    expect(page.rows.map(({ id }) => id)).toEqual(['s4', 's7']);
    const placeOf = async (question) => (await ask('debate', { run: 'r', ...question })).place;
    expect(await placeOf({ position: 4, filter })).toEqual({
      index: 1,
      total: 4,
      previous: 1,
      next: 7,
    });
    expect(await placeOf({ item: 's11', filter })).toEqual({
      index: null,
      total: 4,
      previous: 10,
      next: null,
    });
    expect(await placeOf({ position: 10 })).toEqual({
      index: 10,
      total: 12,
      previous: 9,
      next: 11,
    });
  });
});

it('a filter survives a URL', () => {
  const filter = {
    search: 'a&b "c"',
    category: null,
    cells: ['tie', 'collapse'],
    round: 0,
    whole: true,
  };
  expect(filterFromParams(new URLSearchParams(String(filterToParams(filter))))).toEqual(filter);
});
