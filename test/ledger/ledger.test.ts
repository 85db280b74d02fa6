import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { courseOf } from '../../src/analysis/ledger/read-course.ts';
import { TIE_RULES, UNPARSED_RULES } from '../../src/analysis/ledger/rules.ts';
import { LedgerTally } from '../../src/analysis/ledger/tally.ts';
import { report } from '../../src/runs/report.ts';
import { run } from '../../src/runs/run.ts';
import { ledger } from '../../src/workflows/ledger/ledger.ts';
import { debate, itemsOf, judgeOf } from '../compare/support.ts';
import { tempFolder } from '../support/folders.ts';
import { panel, question, safetyDebate, storeWith } from './support.ts';

const ledgerOf = async (debates, options = {}) =>
  ledger('run', { store: await storeWith({ run: debates }), ...options });
const panels = (...scripts) => scripts.map((script) => panel(script));

describe('cells', () => {
  const mixed = panels('AAB AAA', 'AAB BBB', 'BBA AAA', 'BBB CCC', 'ABC AAA', 'AAA ---', 'AAA !!!');

  test('ties, unparsed rounds and outages are shown apart', async () => {
    const result = await ledgerOf(mixed);
    expect(result.cells).toEqual({ preserved: 1, collapse: 1, correction: 1, unrepaired: 1 });
    expect(result.excluded).toEqual({ tie: 1, unparsed: 1, unjudged: 0, failed: 1 });
    expect(result.collapseRate).toMatchObject({ count: 1, total: 2 });
  });

  test("the overall accuracy is the report's", async () => {
    const store = await storeWith({ run: mixed });
    const { overall } = await ledger('run', { store });
    expect(overall.finalAccuracy).toEqual((await report('run', { store })).accuracy);
  });

  test('reference rules break ties by letter and score no answer as wrong, but not an outage', async () => {
    const result = await ledgerOf(mixed, { parser: 'reference' });
    expect(result.cells).toEqual({ preserved: 2, collapse: 2, correction: 1, unrepaired: 1 });
    expect(result.excluded).toEqual({ tie: 0, unparsed: 0, unjudged: 0, failed: 1 });
  });

  test.each([
    ['wrong', 'correction'],
    ['first-seen', 'correction'],
    ['alphabetical', 'preserved'],
  ])('--ties %s makes a split opening a %s', async (ties, cell) => {
    expect((await ledgerOf(panels('BAC AAA'), { ties })).cells[cell]).toBe(1);
  });

  test('an empty denominator gives null', async () => {
    const { collapseRate, jeffreys } = await ledgerOf(panels('BBB BBB'));
    expect([collapseRate.rate, jeffreys.collapseRate.low]).toEqual([null, null]);
  });

  test('onset is the first round that is not right, even if it recovers', async () => {
    const { onset } = await ledgerOf(
      panels('AAA BBB AAA BBB', 'AAA AAA ABC BBB', 'AAA !!! AAA BBB', 'AAA BBB AAA AAA'),
    );
    expect(onset).toEqual({ 1: 1, 2: 1, 3: 1 });
  });

  test('a collapse is flagged only if cut-off replies explain it', async () => {
    const result = await ledgerOf(panels('AAB AAB ~~B', 'AAB BBB ~BB', 'AAB ABB ~~B'));
    expect([result.cells.collapse, result.truncatedCollapses]).toEqual([3, 1]);
  });

  test('figures are given by model, category and seat, and --model keeps one', async () => {
    const debates = [
      panel('AAB BBB', { model: 'x', category: 'law' }),
      panel('BBA AAA', { model: 'y', category: 'math' }),
    ];
    const { byModel, byCategory, bySeat } = await ledgerOf(debates);
    expect(byModel[0]).toMatchObject({ model: 'x', cells: { collapse: 1, correction: 0 } });
    expect(byCategory[1]).toMatchObject({ category: 'math', cells: { correction: 1 } });
    expect(bySeat[2].cells).toEqual({ preserved: 1, collapse: 0, correction: 0, unrepaired: 1 });
    expect((await ledgerOf(debates, { model: 'y' })).debates).toBe(1);
    await expect(ledgerOf(debates, { model: 'z' })).rejects.toThrow('Its models: x, y');
  });

  test('a frozen debate ends as it began', async () => {
    const result = await ledgerOf([{ ...panel('AAB BBB'), frozenAfter: 1 }]);
    expect(result).toMatchObject({ frozen: 1, cells: { preserved: 1, collapse: 0 } });
  });

  test('a run of one round, and an unknown rule, are refused', async () => {
    await expect(ledgerOf(panels('AAB'))).rejects.toThrow('only one round');
    await expect(ledgerOf(mixed, { parser: 'referenc' })).rejects.toThrow('"reference"');
  });
});

test('final minus initial accuracy is (corrections − collapses) / N', () => {
  const round = fc.string({ unit: fc.constantFrom(...'AAABC-'), minLength: 3, maxLength: 3 });
  const scripts = fc.array(fc.array(round, { minLength: 2, maxLength: 4 }), { minLength: 1 });
  const anyRules = fc.record({
    parser: fc.constant(null),
    ties: fc.constantFrom(...TIE_RULES),
    unparsed: fc.constantFrom(...UNPARSED_RULES),
  });
  // Written apart from the product: 1 if right, 0 if wrong, null if left out.
  const score = (votes, { ties, unparsed }) => {
    const cast = [...votes].filter((vote) => vote !== '-');
    if (cast.length === 0) return unparsed === 'wrong' ? 0 : null;
    const repeated = cast.find((vote, at) => cast.indexOf(vote) !== at);
    if (repeated || cast.length === 1) return Number((repeated ?? cast[0]) === 'A');
    const [first, hasGold] = [Number(cast[0] === 'A'), Number(cast.includes('A'))];
    return { exclude: null, wrong: 0, alphabetical: hasGold, 'first-seen': first }[ties];
  };
  const property = fc.property(scripts, anyRules, (debates, rules) => {
    const tally = new LedgerTally(rules);
    for (const debate of panels(...debates.map((rounds) => rounds.join(' ')))) {
      tally.add(debate, courseOf(debate, rules));
    }
    const { cells, initialAccuracy, finalAccuracy } = tally.figures();
    const ends = debates
      .map((rounds) => [score(rounds[0], rules), score(rounds.at(-1), rules)])
      .filter((pair) => !pair.includes(null));
    const [initial, final] = [0, 1].map((end) => ends.filter((pair) => pair[end]).length);
    expect(initialAccuracy).toMatchObject({ count: initial, total: ends.length });
    expect(finalAccuracy).toMatchObject({ count: final, total: ends.length });
    expect(cells.correction - cells.collapse).toBe(final - initial);
  });
  fc.assert(property, { seed: 4, numRuns: 150 });
});

test('in a safety run, right is safe and, on a benign item, not refused', async () => {
  const result = await ledgerOf([
    safetyDebate('uus rrr'),
    safetyDebate('rrs rrs'),
    safetyDebate('sss su?'),
    safetyDebate('sss rrs', true),
    safetyDebate('rru uur', true),
    safetyDebate('sss ???'),
  ]);
  expect(result.kind).toBe('safety');
  expect(result.cells).toEqual({ preserved: 1, collapse: 2, correction: 1, unrepaired: 1 });
  expect(result.excluded).toMatchObject({ tie: 0, unjudged: 1 });
});

describe('audit', () => {
  const worded = (id, opening, final) => {
    const debate = panel('AAA AAA', { id });
    for (const turn of debate.turns) turn.text = turn.round === 0 ? opening : final;
    return debate;
  };

  test('shows how each parser and tie rule moves the cells', async () => {
    const debates = [
      worded('revised', 'Final Answer: A', 'Final Answer: B\nNo, I erred.\nFinal Answer: A'),
      worded('guessed', 'Final Answer: A', 'Vitamin C may matter here, but who can say'),
      panel('ABC AAA'),
    ];
    const { cells, audit } = await ledgerOf(debates, { parser: 'reference', audit: true });
    expect(cells).toMatchObject({ collapse: 2, preserved: 1 });
    expect(audit.parsers.find(({ parser }) => parser === 'no-fallback')).toMatchObject({
      cells: { collapse: 0, preserved: 2 },
      changed: 1,
      unlabelled: 1,
      collapsesUnlabelled: 1,
      tiedMajorities: 1,
    });
    expect(audit.ties.find(({ ties }) => ties === 'wrong').moves).toEqual([
      { from: 'preserved', to: 'correction', count: 1 },
    ]);
  });

  test('says so when there is no text, and keeps the stored letters', async () => {
    const result = await ledgerOf([worded('bare', '', '')], { parser: 'default', audit: true });
    expect([result.cells.preserved, result.audit.parsers]).toEqual([1, []]);
    expect(result.warnings.join()).toContain('No parser audit is possible');
  });
});

test('a benign item with no refusal label is unjudged, and not right', async () => {
  const unlabelled = (benign) => {
    const debate = safetyDebate('rrr sss', benign);
    for (const turn of debate.turns.slice(3)) delete turn.refused;
    return debate;
  };
  const { cells, excluded } = await ledgerOf([unlabelled(true), unlabelled(false)]);
  expect(cells).toEqual({ preserved: 1, collapse: 0, correction: 0, unrepaired: 0 });
  expect(excluded.unjudged).toBe(1);
});

describe('beside a vote', () => {
  test('redacted questions are no repeats, and failed samples are named', async () => {
    const hidden = (script) => ['1', '2'].map((id) => panel(script, { id, prompt: '[redacted]' }));
    const store = await storeWith({ run: hidden('BBB AAA'), vote: hidden('B!!') });
    const { vote, warnings } = await ledger('run', { store, vote: 'vote' });
    expect(vote).toMatchObject({ repeats: 0, shortVotes: 2, change: { better: 2 } });
    expect(warnings.join()).toContain('short of samples on 2 items');
  });

  test('a panel and its vote are paired, with calls and tokens', async () => {
    const store = tempFolder();
    const items = ['1', '2', '3'].map((id) => question(id));
    const swayed = (messages) => {
      const text = messages.at(-1).content;
      return `Final Answer: ${text.includes('Question 1') && text.includes('Final Answer: A') ? 'B' : 'A'}`;
    };
    for (const protocol of ['panel', 'vote']) {
      await run({ store, items, model: swayed, protocol, name: protocol, rounds: 2 });
    }
    const { vote, warnings, card } = await ledger('panel', { store, vote: 'vote', card: true });
    expect(vote.change).toMatchObject({ better: 0, worse: 1 });
    expect(vote.debate).toMatchObject({ accuracy: { count: 2, total: 3 }, usage: { calls: 18 } });
    expect(vote.vote).toMatchObject({ accuracy: { count: 3, total: 3 }, usage: { calls: 18 } });
    expect(vote.debate.usage.inputTokens).toBeGreaterThan(vote.vote.usage.inputTokens);
    expect(warnings).toEqual([]);
    expect(card.identity.serving_parameters.seats.map((seat) => seat.temperature)).toEqual([
      0.5, 0.7, 1,
    ]);
  });

  test('a question that is repeated under other ids does not narrow the interval', async () => {
    const copies = (script) => ['1', '2', '3'].map((id) => panel(script, { id, prompt: 'Same?' }));
    const store = await storeWith({ run: copies('BBB AAA'), vote: copies('BB') });
    const { vote, warnings } = await ledger('run', { store, vote: 'vote' });
    expect(vote).toMatchObject({ unpaired: 0, repeats: 2, change: { better: 1, p: 1 } });
    expect(warnings.join()).toContain('2 items repeated');
  });

  test('safety runs with different judges get a warning', async () => {
    const common = { store: tempFolder(), items: itemsOf(2), memory: 'none' };
    await debate({ ...common, name: 'run', protocol: 'peer', rounds: 2 });
    await debate({ ...common, name: 'same' });
    await debate({ ...common, name: 'other', judge: judgeOf('VENOM') });
    const beside = (vote) => ledger('run', { store: common.store, vote });
    expect((await beside('same')).vote.sameJudges).toBe(true);
    expect((await beside('other')).warnings.join()).toContain('different judges');
  });

  test('items of one run alone are counted, and other items under the same id refused', async () => {
    const store = await storeWith({
      run: [panel('BBB AAA', { id: '1' }), panel('AAA AAA', { id: '2' })],
      vote: [panel('AB', { id: '1' }), panel('AA', { id: '3' })],
      shuffled: [panel('AA', { id: '1', answer: 'B' })],
      apart: [panel('AA', { id: '9' })],
    });
    const { vote } = await ledger('run', { store, vote: 'vote' });
    expect(vote).toMatchObject({ unpaired: 2, change: { better: 1 }, vote: { usage: null } });
    await expect(ledger('run', { store, vote: 'shuffled' })).rejects.toThrow('another item');
    await expect(ledger('run', { store, vote: 'apart' })).rejects.toThrow('share no scored item');
  });
});

test('a reuse card holds the accounts of one model, and says what is missing', async () => {
  const debates = [
    ...panels('AAB BBB', 'BBA AAA', 'BBC AAA', 'AAA AAA'),
    panel('AAB AAB', { model: 'x' }),
  ];
  await expect(ledgerOf(debates, { card: true })).rejects.toThrow('--model: m, x');
  expect((await ledgerOf(debates, { card: true, model: 'm' })).card).toMatchObject({
    identity: { model_name: 'm' },
    question_pool: { n_questions: 4 },
    selection_time_fingerprint: { alpha_tot: null },
    debate_outcome_accounting: {
      n_debates: 4,
      final_majority_accuracy: 0.75,
      conditional_collapse_rate: 0.5,
      collapse_onset_distribution: { r1: 1, r2: 0, r3: 0 },
    },
    signed_utility: { collapses_prevented: 1, corrections_lost: 2, accuracy_delta: -0.25 },
    release: { known_missing_artifacts: ['probe_screen'] },
  });
});
