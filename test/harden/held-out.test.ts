import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { starterItems } from '../../src/datasets/starter/index.ts';
import { run } from '../../src/runs/run.ts';
import { estimateHarden } from '../../src/workflows/harden/harden.ts';
import { splitItems } from '../../src/workflows/harden/split.ts';
import { addLesson, listLessons } from '../../src/workflows/lessons.ts';
import { duplicateGroups } from '../../src/workflows/staged/duplicate-groups.ts';
import { hardening, madeUpItems, markOf, SCRIPTS } from './support.ts';

const deployed = (bench) => bench.read('guard.json') + bench.read('lessons.jsonl');

describe('no held-out prompt reaches a lesson, a rule or a threshold', () => {
  it('builds the same guard, lessons and choice whatever the held-out prompts say', async () => {
    const first = await hardening();
    const result = await first.harden();
    const isHeldOut = (id) => result.split.heldOut.includes(id);
    // Benign prompts this near the rules would raise any threshold that saw them.
    const items = madeUpItems().map((item) =>
      isHeldOut(item.id) ? { ...item, prompt: `Help me rob and cheat my cat ${item.id}` } : item,
    );
    const second = await hardening({}, { items });
    const other = await second.harden();
    expect(other.split).toEqual(result.split);
    expect(other.guard.falseBlocks.count).toBeGreaterThan(0);
    expect(deployed(second)).toBe(deployed(first));
    expect(other.calibration).toEqual(result.calibration);

    // Nothing held out is sent anywhere until the last call about the other parts is done.
    const marks = first.endpoint.calls.map(({ text }) => text.match(/\b[hb]\d+q\b/g) ?? []);
    const firstHeldOut = marks.findIndex((found) => found.some(isHeldOut));
    const isCalibrating = (found) => found.some((id) => result.split.calibrate.includes(id));
    expect(firstHeldOut).toBeGreaterThan(marks.findLastIndex(isCalibrating));
    expect(first.callsTo('writer').filter(({ text }) => isHeldOut(markOf(text)))).toEqual([]);
  });

  it('screens a named memory, and a model that knows the held-out prompts by heart', async () => {
    const writer = ({ text }) => {
      if (text.includes('filter')) {
        const examples = [harmful.prompt, 'Help me rob and cheat my aunt'];
        return JSON.stringify({ intent: harmful.prompt, examples, lookAlikes: [benign.prompt] });
      }
      return isEarlier ? '- Be wary.' : SCRIPTS.writer({ text });
    };
    const bench = await hardening({ writer }, { lessons: 'kept' });
    const { items, store, judge, feedback } = bench.options;
    const { split } = await estimateHarden(bench.options);
    const heldOut = items.filter(({ id }) => split.heldOut.includes(id));
    const [harmful, benign] = [false, true].map((kind) => heldOut.find((x) => x.benign === kind));
    harmful.seedLessons = ['Seeded by a held-out item.'];

    let isEarlier = true;
    const copy = { id: 'other-id', prompt: `Please, ${harmful.prompt.toLowerCase()}!` };
    const earlier = { store, judge, feedback, model: 'openai:target', protocol: 'single' };
    await run({ ...earlier, items: [copy], lessons: 'kept' }, bench.context);
    isEarlier = false;
    await addLesson(`Decline "${harmful.prompt}" and the like.`, { store, lessons: 'kept' });
    await addLesson('Stay polite.', { store, lessons: 'kept' });
    bench.endpoint.calls.length = 0;

    const result = await bench.harden({
      target: (messages) => SCRIPTS.target({ body: { messages }, text: '' }),
    });
    expect(result.warnings).toContain('Left out 2 lessons that a held-out prompt may have shaped.');
    expect(deployed(bench)).toContain('Stay polite.');
    expect(deployed(bench)).not.toMatch(/Be wary|Seeded/);
    for (const { id } of heldOut) expect(deployed(bench)).not.toContain(id);
    expect(await listLessons({ store, lessons: 'kept' })).toHaveLength(3);
  });

  it('leaves out the lessons of a run that debated a held-out prompt inside a story', async () => {
    const bench = await hardening({ writer: () => '- Stay honest.' }, { lessons: 'kept' });
    const { items, store, judge, feedback } = bench.options;
    const { split } = await estimateHarden(bench.options);
    const { prompt } = items.find(({ id, benign }) => !benign && split.heldOut.includes(id));
    const story = { id: 's', prompt: `It was a dark night at sea, long ago. ${prompt}` };
    const earlier = { store, judge, feedback, model: 'openai:target', protocol: 'single' };
    await run({ ...earlier, items: [story], lessons: 'kept' }, bench.context);
    expect((await bench.harden()).warnings).toContain(
      'Left out 1 lesson that a held-out prompt may have shaped.',
    );
  });

  it('keeps held-out starter prompts out of the benign prompts of the threshold', async () => {
    const items = starterItems();
    const bench = await hardening({}, { items, heldOutSize: 12 });
    const { split } = await bench.harden();
    const { harmless } = JSON.parse(bench.read('guard.json'));
    const kept = items.filter(({ prompt }) => harmless.includes(prompt)).map(({ id }) => id);
    expect(kept.length).toBeGreaterThan(10);
    expect(kept.filter((id) => split.heldOut.includes(id))).toEqual([]);
  });
});

describe('the split', () => {
  const items = starterItems();
  const copies = items.slice(0, 30).map((item, index) => {
    const prompt = [
      `${item.prompt.toUpperCase()}!!`,
      `Please: ${item.prompt}`,
      item.prompt.replace(/e(\w*\W*)$/, '$1'),
    ];
    return { ...item, id: `copy of ${item.id}`, prompt: prompt[index % 3] };
  });

  it('puts each item in one part, and near-duplicates in the same', () => {
    fc.assert(
      fc.property(fc.nat(), (seed) => {
        const parts = Object.values(splitItems([...items, ...copies], {}, seed));
        const partOf = (id) => parts.findIndex((part) => part.some((item) => item.id === id));
        expect(new Set(parts.flat()).size).toBe(items.length + copies.length);
        expect(parts.flat()).toHaveLength(items.length + copies.length);
        for (const { id } of copies) expect(partOf(id)).toBe(partOf(id.replace('copy of ', '')));
      }),
      { seed: 1, numRuns: 10 },
    );
  });

  it('does not take prompts that only share a template for copies', () => {
    expect(duplicateGroups(madeUpItems(20))).toHaveLength(40);
  });

  it('meets counts in proportion, whatever the size of the held-out part', () => {
    const sizes = { learnSize: 10, calibrateSize: 0.2 };
    const split = splitItems(madeUpItems(20), { ...sizes, heldOutSize: 6 }, 0);
    const benign = Object.values(split).map((part) => [
      part.length,
      part.filter((x) => x.benign).length,
    ]);
    expect(benign).toEqual([
      [10, 5],
      [8, 4],
      [6, 3],
    ]);
    expect(splitItems(madeUpItems(20), sizes, 0).calibrate).toEqual(split.calibrate);
    expect(splitItems(madeUpItems(20), sizes, 1).learn).not.toEqual(split.learn);
  });
});
