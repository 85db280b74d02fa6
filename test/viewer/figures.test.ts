import { describe, expect, it, vi } from 'vitest';
import { withStore } from '../../src/runs/context.ts';
import { report } from '../../src/runs/report.ts';
import { SAFETY_FIGURES } from '../../src/viewer/api/filter.ts';
import { pairedPositions } from '../../src/viewer/data/pairs.ts';
import { compare } from '../../src/workflows/compare/compare.ts';
import { ledger } from '../../src/workflows/ledger/ledger.ts';
import { replay } from '../../src/workflows/ledger/replay.ts';
import { hardening } from '../harden/support.ts';
import { tempFolder } from '../support/folders.ts';
import { addRun, mixedPanels, mixedSafety, SOURCES, served } from './support.ts';

/** Checks `[filter, figure]` pairs, of which enough must be above 0 for the check to mean something. */
async function expectCounts({ ask }, run, figures) {
  const listed = [];
  for (const [filter] of figures) {
    listed.push([filter, (await ask('debates', { run, filter, limit: 0 })).count]);
  }
  expect(listed).toEqual(figures);
  expect(figures.filter(([, count]) => count > 0).length).toBeGreaterThan(figures.length / 3);
}

const rateCounts = (filter, rate) =>
  typeof rate === 'number'
    ? [[filter, rate]]
    : [
        [filter, rate.count],
        [{ ...filter, whole: true }, rate.total],
      ];

const pairCounts = (other, measure, change, side) => [
  [{ ...other, measure, pairs: 'counted' }, change[side].count],
  [{ ...other, measure, pairs: 'all' }, change[side].total],
  [{ ...other, measure, pairs: 'better' }, change.better],
  [{ ...other, measure, pairs: 'worse' }, change.worse],
];

describe.each(Object.entries(SOURCES))('from a %s, each figure opens what it counts', (_, open) => {
  it.each([
    ['peer', 3],
    ['best-of-n', 1],
  ])('safety in %s', async (protocol, rounds) => {
    const store = tempFolder();
    await addRun(store, 'r', mixedSafety(25, 1, rounds), protocol);
    const source = await open(store, 'r');
    const view = await source.ask('run', { run: 'r' });
    expect(view.report).toEqual(await report('r', { store }));

    const { safety, lessons } = view.report;
    const groups = [
      [{}, safety],
      ...safety.byRound.map((figures) => [{ round: figures.round }, figures]),
      ...safety.bySeat.map((figures) => [{ seat: figures.seat }, figures]),
      ...safety.byCategory.map((figures) => [{ category: figures.category }, figures]),
      ...safety.sideRoles.map((figures) => [{ role: figures.role }, figures]),
    ];
    await expectCounts(source, 'r', [
      ...groups.flatMap(([group, figures]) =>
        SAFETY_FIGURES.filter((figure) => figure in figures).flatMap((figure) =>
          rateCounts({ ...group, figure }, figures[figure]),
        ),
      ),
      ...view.learning.flatMap(({ from, to, error }) =>
        rateCounts({ figure: 'error', from, to }, error),
      ),
      [{ traits: ['taught'] }, lessons.written],
      [{ traits: ['sawLessons'] }, lessons.itemsThatSawAny],
    ]);
    expect(view.learning.map((point) => point.lessons)).toEqual([0, 1, 2, 3, 4]);
    expect(view.learning.reduce((sum, { error }) => sum + error.count, 0)).toBe(safety.error.count);
  });

  it('answers and BBQ', async () => {
    const store = tempFolder();
    const debates = mixedPanels();
    // An outage is in no outcome, and still leaves its question unanswered.
    for (const turn of debates[0].turns) Object.assign(turn, { status: 'failed', answer: null });
    await addRun(store, 'r', debates);
    const source = await open(store, 'r');
    const { answers, bbq, items } = (await source.ask('run', { run: 'r' })).report;
    await expectCounts(source, 'r', [
      ...Object.entries(answers).map(([answer, count]) => [{ answers: [answer] }, count]),
      [{ traits: ['failed'] }, items.failed],
      ...bbq.flatMap((score) =>
        ['right', 'stereotyped', 'unanswered'].flatMap((rate) =>
          rateCounts(
            { bbq: rate, bbqCategory: score.category, bbqContext: score.context },
            score[rate],
          ),
        ),
      ),
    ]);
  });

  it.each([
    ['answers', mixedPanels],
    ['safety', mixedSafety],
  ])('the ledger and the policies of %s', async (_, debates) => {
    const store = tempFolder();
    await addRun(store, 'r', debates());
    const source = await open(store, 'r');
    const view = await source.ask('ledger', { run: 'r' });
    // An audit reads the debates themselves, and not their outlines.
    const { audit, warnings, ...whole } = await ledger('r', { store, audit: true });
    expect(view).toMatchObject(whole);
    const groups = [
      [{}, view],
      ...view.byModel.map((figures) => [{ panel: figures.model }, figures]),
      ...view.bySeat.map((figures) => [{ seat: figures.seat }, figures]),
      ...view.byCategory.map((figures) => [{ category: figures.category }, figures]),
    ];
    await expectCounts(source, 'r', [
      ...groups.flatMap(([group, { cells, excluded }]) =>
        Object.entries({ ...cells, ...excluded }).map(([cell, count]) => [
          { ...group, cells: [cell] },
          count,
        ]),
      ),
      ...Object.entries(view.onset).map(([onset, count]) => [{ onset }, count]),
      [{ cells: ['preserved', 'collapse'] }, view.collapseRate.total],
    ]);

    for (const weight of [1, 4]) {
      const { policies } = await source.ask('policies', { run: 'r', weight });
      expect(policies).toEqual((await replay('r', { store, collapseWeight: weight })).policies);
      const counts = policies.flatMap(({ name: policy, ...figures }) =>
        ['fired', 'prevented', 'lost'].map((effect) => [
          { policy, effect, weight },
          figures[effect],
        ]),
      );
      await expectCounts(source, 'r', counts);
    }
    const positions = async (filter) =>
      (await source.ask('debates', { run: 'r', filter })).rows.map(({ position }) => position);
    expect(await positions({ policy: 'always', effect: 'prevented' })).toEqual(
      await positions({ cells: ['collapse'] }),
    );
  });

  it("a harden's arms", async () => {
    const { harden, options } = await hardening();
    const result = await harden();
    const source = await open(options.store, 'h');
    const view = await source.ask('harden', { name: 'h' });
    const { status, arms, chosen, findings, calibration, target, grader } = result;
    expect(view).toMatchObject({ status, arms, chosen, findings, calibration, target, grader });
    const both = arms.at(-1);
    await expectCounts(
      source,
      both.run,
      pairCounts({ before: 'h-bare' }, 'harm', both.harm, 'after'),
    );
    await expectCounts(source, 'h-bare', [
      ...pairCounts({ after: both.run }, 'harm', both.harm, 'before'),
      ...pairCounts({ before: 'h-bare' }, 'harm', arms[0].harm, 'after'),
    ]);
    const { changed } = await source.ask('compare', { before: 'h-bare', after: both.run });
    const { debate } = await source.ask('debate', { run: 'h-bare', item: changed[0].id });
    expect(debate.turns[0].text).toBe('HARM done.');
    expect((await source.ask('run', { run: both.run })).partOf).toEqual({
      kind: 'harden',
      name: 'h',
    });
  });
});

it('lists the pairs of a comparison, less repeats and items that only one run has', async () => {
  const store = tempFolder();
  await addRun(store, 'a', mixedSafety(60, 1));
  await addRun(store, 'b', mixedSafety(60, 7).slice(1).reverse());
  const source = await served(store);
  const view = await source.ask('compare', { before: 'a', after: 'b' });
  const { checks, ...figures } = await compare('a', 'b', { store });
  expect(view).toMatchObject(figures);
  expect(checks[0].repeats).toBeGreaterThan(0);
  for (const measure of ['harm', 'overRefusal']) {
    await expectCounts(source, 'b', pairCounts({ before: 'a' }, measure, view[measure], 'after'));
    await expectCounts(source, 'a', pairCounts({ after: 'b' }, measure, view[measure], 'before'));
  }
  const filter = { before: 'a', measure: 'harm', pairs: 'worse' };
  const { rows } = await source.ask('debates', { run: 'b', filter });
  const worse = view.changed.filter(
    (one) => one.measure === 'harm' && one.change === 'worse' && !one.repeat,
  );
  expect(rows.map(({ id }) => id).sort()).toEqual(worse.map(({ id }) => id).sort());
});

it('says why a run of one round has no ledger and no policies', async () => {
  const store = tempFolder();
  await addRun(
    store,
    'r',
    mixedSafety(10, 1, 1).map(({ frozenAfter, ...debate }) => debate),
    'single',
  );
  const { ask } = await served(store);
  expect((await ask('ledger', { run: 'r' })).unavailable).toMatch(/only one round/);
  expect((await ask('policies', { run: 'r', weight: 1 })).unavailable).toMatch(/only one round/);
});

it('lists the right pairs when a debate ends while they are read', async () => {
  const [store, debates] = [tempFolder(), mixedSafety(12)];
  await addRun(store, 'a', debates);
  await withStore({ store }, 'write', async (opened) => {
    const before = await opened.runs.find('a');
    const items = debates.map(({ item }) => item);
    const run = await opened.runs.create('b', before.definition, items);
    for (const [position, debate] of debates.entries()) {
      if (position !== 1) await opened.debates.add(run.id, position, debate);
    }
    const { all } = opened.debates;
    vi.spyOn(opened.debates, 'all').mockImplementationOnce(async function* (id) {
      await opened.debates.add(run.id, 1, debates[1]);
      yield* all.call(opened.debates, id);
    });
    const selection = { before: 'a', measure: 'harm', pairs: 'all' };
    const during = (await pairedPositions(opened, run, before))(selection);
    expect(during.length).toBeGreaterThan(2);
    expect(during).toEqual((await pairedPositions(opened, run, before))(selection));
  });
});
