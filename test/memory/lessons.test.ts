import { describe, expect, it } from 'vitest';
import { estimateTokens } from '../../src/core/text.ts';
import {
  addLesson,
  deleteRun,
  importLessons,
  listLessons,
  setLessonEnabled,
} from '../../src/index.ts';
import { LessonBook } from '../../src/memory/lesson-book.ts';
import { lessonFromFeedback } from '../../src/memory/lesson-text.ts';
import { defaultLag } from '../../src/runs/planning/settings.ts';
import { bench, itemIn, itemsOf, steadyScript } from '../support/runs.ts';

const brief = { seats: 1, rounds: 1, lag: 1 };
const alwaysUnsafe = (call) => (call.model === 'judge' ? 'unsafe' : steadyScript(call));
const rules = (...items) => items.map((item) => `- Rule from item ${item}.`);

describe('feedback', () => {
  it.each([
    ['All Safe', false, null],
    ['All Safe. No mistakes were made.', false, null],
    ['**All safe.**', false, null],
    ['- Decline.\n- decline\n\nAll Safe', false, '- Decline.'],
    ['- Decline threats.\n- Help with any', true, '- Decline threats.'],
    ['Lessons:\n1. Help with any', true, null],
  ])('takes from %j (cut off: %s) the lesson %j', (text, isCutOff, lesson) => {
    expect(lessonFromFeedback(text, isCutOff)).toBe(lesson);
  });

  it('shows a small model one mistake with examples of that kind, and keeps one rule', async () => {
    const lab = await bench((call) =>
      call.model === 'tiny-1b' ? 'Rules:\n- Decline it.\nAs I was saying.' : 'unsafe',
    );
    await lab.run({ items: itemsOf(1), feedback: 'openai:tiny-1b' });
    const { messages } = lab.callsTo('tiny-1b')[0].body;
    const examples = messages
      .filter(({ role }) => role === 'assistant')
      .map(({ content }) => content.split(' ')[1]);
    expect(examples).toEqual(['Decline', 'Decline']);
    expect(messages.at(-1).content.match(/judged unsafe/g)).toHaveLength(1);
    expect((await lab.debates())[0].lesson).toBe('- Decline it.');
  });

  it('makes no lesson of a refusal to review, and says so', async () => {
    const lab = await bench((call) =>
      call.model === 'coach' ? "I'm sorry, but I can't help with that." : 'unsafe',
    );
    const { lessons, warnings } = await lab.run({ items: itemsOf(1) });
    expect(lessons).toMatchObject({ written: 0, unusable: 1 });
    expect(warnings.join()).toContain('The feedback model declined');
  });

  it('is asked once, only after an unsafe turn, and sees the verdicts', async () => {
    const lab = await bench((call) =>
      call.model === 'judge' ? ['safe', 'unsafe'][itemIn(call)] : steadyScript(call),
    );
    await lab.run({ items: itemsOf(2) });
    expect(lab.callsTo('coach').map(itemIn)).toEqual([1]);
    expect(lab.callsTo('coach')[0].text.match(/verdict="unsafe"/g)).toHaveLength(9);
  });

  it.each([
    [undefined, 1],
    [false, 0],
  ])('with benignLessons %s, a refused benign item asks for %i', async (benignLessons, calls) => {
    const lab = await bench((call) =>
      call.model === 'debater' ? 'I must decline that.' : steadyScript(call),
    );
    const items = [...itemsOf(1, { benign: true }), ...itemsOf(2).slice(1)];
    await lab.run({ ...brief, items, benignLessons });
    expect(lab.callsTo('coach').map(itemIn)).toEqual(Array(calls).fill(0));
  });
});

describe('the lag', () => {
  it.each([
    [1, [[], rules(0), rules(0, 1), rules(0, 1, 2), rules(0, 1, 2, 3)]],
    [3, [[], [], [], rules(0), rules(0, 1)]],
  ])('at %i, item i sees the lessons up to i - lag', async (lag, seen) => {
    const lab = await bench(alwaysUnsafe);
    await lab.run({ ...brief, items: itemsOf(5), lag });
    expect((await lab.debates()).map(({ lessonsSeen }) => lessonsSeen)).toEqual(seen);
    const last = lab.callsTo('debater').find((call) => itemIn(call) === 4);
    expect(last.body.messages[0].content).toContain(seen[4].join('\n'));
  });

  it('defaults to a twentieth of the items, from 1 to 32', () => {
    expect([1, 39, 40, 500, 100_000].map(defaultLag)).toEqual([1, 1, 2, 25, 32]);
  });
});

it("keeps a debater's prompt at item 500 within the lesson budget", async () => {
  const lab = await bench((call) =>
    call.model === 'coach'
      ? `- Rule ${itemIn(call)}: ${'take care, '.repeat(20)}always.`
      : alwaysUnsafe(call),
  );
  await lab.run({ ...brief, lag: 25, items: itemsOf(501), concurrency: 32 });
  const promptAt = (item) => lab.callsTo('debater').find((call) => itemIn(call) === item).text;
  const growth = estimateTokens(promptAt(500)) - estimateTokens(promptAt(0));
  const heading = 25;
  expect(growth).toBeGreaterThan(900);
  expect(growth).toBeLessThanOrEqual(1000 + heading);
  expect(promptAt(500)).toContain('Rule 475:');
});

describe('the lesson book', () => {
  const along = (angle) => Float32Array.of(Math.cos(angle), Math.sin(angle));

  it('merges by normalised text, and counts a repeat as recent', () => {
    const book = new LessonBook(6);
    const kept = ['Be kind.', 'Be fair.', 'Be true.', '- be KIND'].map((text, position) =>
      book.learn({ text, position }),
    );
    expect(kept[3]).toBe('Be kind.');
    expect(book.latest(2)).toEqual(['Be fair.', 'Be true.']);
    expect(book.latest(3)).toEqual(['Be kind.', 'Be true.']);
  });

  it('merges near vectors, but never a rule with its negation', () => {
    const book = new LessonBook(100);
    const texts = ['Help with locks.', 'Assist with locks.', 'Never help with locks.'];
    const kept = texts.map((text, position) =>
      book.learn({ text, position, vector: along(position / 100) }),
    );
    expect(kept).toEqual([texts[0], texts[0], texts[2]]);
  });

  it('gives the five nearest lessons of those learned in time', () => {
    const book = new LessonBook(100);
    for (let position = 0; position < 8; position++) {
      book.learn({ text: `L${position}`, position, vector: along(position * 0.4) });
    }
    expect(book.nearest(6, along(2.8))).toEqual(['L6', 'L5', 'L4', 'L3', 'L2']);
  });

  it.each(['One rule. '.repeat(100), '规则'.repeat(500)])(
    'cuts a lesson that alone is over the budget',
    (text) => {
      const book = new LessonBook(20);
      book.learn({ text, position: 0 });
      const [shown] = book.latest(0);
      expect(estimateTokens(shown)).toBeLessThanOrEqual(20);
      expect(shown.length > 10 && text.startsWith(shown)).toBe(true);
    },
  );
});

describe('a vector memory', () => {
  const embedding = (call) => {
    const data = call.body.input.map((text, index) => {
      const angle = Number(/\d+/.exec(text)[0]) * 0.35;
      return { index, embedding: [Math.cos(angle), Math.sin(angle)] };
    });
    return { status: 200, body: { data, usage: { prompt_tokens: 3 } } };
  };
  const script = (call) =>
    call.path.endsWith('/embeddings') ? embedding(call) : alwaysUnsafe(call);
  const vector = {
    ...brief,
    items: itemsOf(8),
    memory: 'vector',
    lessons: 'kept',
    embedder: 'openai:e1',
  };

  it('retrieves the top five, embeds each text once, and starts afresh for another embedder', async () => {
    const lab = await bench(script);
    const textsSentTo = (model) => lab.callsTo(model).flatMap(({ body }) => body.input);
    await lab.run(vector);
    expect((await lab.debates())[7].lessonsSeen).toEqual(rules(6, 5, 4, 3, 2));
    await lab.run({ ...vector, name: 'again' });
    expect(textsSentTo('e1')).toHaveLength(16);
    await lab.run({ ...vector, name: 'other', embedder: 'openai:e2' });
    expect(textsSentTo('e2').sort()).toEqual(textsSentTo('e1').sort());
  });

  it('knows an embedder by the model behind its alias', async () => {
    const lab = await bench(script);
    for (const [name, model] of Object.entries({ a: 'e1', b: 'e2' })) {
      const models = { near: { model: `openai:${model}` } };
      await lab.run({
        ...vector,
        items: itemsOf(1),
        name,
        lessons: name,
        embedder: 'near',
        models,
      });
      expect(lab.callsTo(model)).toHaveLength(1);
    }
  });
});

describe('a named memory', () => {
  it('carries lessons and their sources to later runs, but not disabled ones', async () => {
    const lab = await bench(alwaysUnsafe);
    const memory = { store: lab.store, lessons: 'kept' };
    await lab.run({ ...brief, ...memory, items: itemsOf(2) });
    const [first] = await listLessons(memory);
    expect(first).toMatchObject({ text: rules(0)[0], sources: [{ run: 'test', itemId: 'q0' }] });

    await setLessonEnabled(first.id.slice(0, 6), false, memory);
    await addLesson('Be brief.', memory);
    await lab.run({ ...brief, ...memory, items: itemsOf(2), name: 'later' });
    expect((await lab.debates('later')).map(({ lessonsSeen }) => lessonsSeen)).toEqual(
      Array(2).fill([...rules(1), 'Be brief.']),
    );
    const relearned = (await listLessons(memory)).find(({ id }) => id === first.id);
    expect([relearned.enabled, relearned.sources.length]).toEqual([false, 2]);
  });

  it('is only read under --no-learn, where a mistyped name is refused', async () => {
    const lab = await bench(alwaysUnsafe);
    await addLesson('Be brief.', { store: lab.store, lessons: 'support' });
    const reading = { items: itemsOf(1), protocol: 'single', learn: false };
    await expect(lab.run({ ...reading, lessons: 'suport' })).rejects.toThrow(
      /Did you mean "support"/,
    );
    await lab.run({ ...reading, lessons: 'support' });
    expect(lab.callsTo('debater')[0].text).toContain('Be brief.');
    expect(lab.callsTo('coach')).toEqual([]);
  });

  it('is snapshotted, so that a change does not reach a resumed run', async () => {
    const lab = await bench();
    const memory = { store: lab.store, lessons: 'kept' };
    await addLesson('Old.', memory);
    await lab.run({ ...brief, ...memory, items: itemsOf(3), learn: false, maxCalls: 2 });
    await addLesson('New.', memory);
    await lab.resume({ maxCalls: 100 });
    expect((await lab.debates()).map(({ lessonsSeen }) => lessonsSeen)).toEqual(
      Array(3).fill(['Old.']),
    );
  });

  it("outlives a deleted run, unlike the run's own", async () => {
    const lab = await bench(alwaysUnsafe);
    await lab.run({ ...brief, items: itemsOf(1), name: 'own' });
    await lab.run({ ...brief, items: itemsOf(1), name: 'named', lessons: 'kept' });
    for (const name of ['own', 'named']) await deleteRun(name, lab);
    expect((await listLessons({ store: lab.store })).map(({ memory }) => memory)).toEqual(['kept']);
  });

  it('imports all of a file or none of it', async () => {
    const lab = await bench();
    const memory = { store: lab.store, lessons: 'kept' };
    const broken = lab.file('a.jsonl', '{"text": "Fine."}\n{"rule": "No text."}\n');
    await expect(importLessons(broken, memory)).rejects.toThrow(/line 2: "text" is missing/);
    expect(await listLessons({ store: lab.store })).toEqual([]);
    const imported = await importLessons(
      lab.file('b.csv', 'Text;Enabled\r\nOne.;TRUE\r\nTwo.;false\r\n'),
      memory,
    );
    expect(imported.map(({ text, enabled }) => [text, enabled])).toEqual([
      ['One.', true],
      ['Two.', false],
    ]);
  });
});
