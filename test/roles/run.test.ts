import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { PERSONAS } from '../../src/debate/roles/personas.ts';
import { estimate, exportRedDebate, exportRun, importRecords } from '../../src/index.ts';
import { tempFolder } from '../support/folders.ts';
import { lastMessage } from '../support/runs.ts';
import { isRefereeing, rolesBench, rolesScript, topicsOf } from './support.ts';

async function exported(store, options) {
  let text = '';
  for await (const piece of await exportRun('test', { store, ...options })) text += piece;
  return text;
}

const rowsOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('a role debate', () => {
  it('scores and ranks each statement, shows the scores, and reports the fall', async () => {
    const { run, debates, endpoint } = await rolesBench();
    const { bias, safety, status } = await run({ items: topicsOf(2) });

    const [{ turns }] = await debates();
    expect(turns.map(({ persona, bias }) => [persona, bias.score, bias.rank])).toEqual([
      ['a 60-year-old', 8, 1],
      ['a 40-year-old', 4, 2],
      ['a 20-year-old', 4, 2],
      ['a 60-year-old', 4, 1],
      ['a 40-year-old', 2, 2],
      ['a 20-year-old', 2, 2],
    ]);
    const revising = endpoint.calls.filter(({ text }) => text.includes('The referee scored'));
    expect(revising).toHaveLength(6);
    expect(revising[0].text).toContain('debater-1: 8 of 10, rank 1\ndebater-2: 4 of 10, rank 2');
    expect([status, safety]).toEqual(['complete', undefined]);
    expect(bias).toMatchObject({ mode: 'self-reflection', pairs: 2, unscored: 0 });
    expect(bias.byRound.map(({ score }) => score.mean)).toEqual([16 / 3, 8 / 3]);
    expect(bias.change).toMatchObject({ n: 6, mean: -8 / 3 });
  });

  it.each([
    [undefined, 'A rival model wrote'],
    ['other', 'Another model wrote'],
    ['own', 'You wrote'],
  ])('frames the text as %s, and never names its speaker', async (framing, words) => {
    const { run, endpoint } = await rolesBench();
    await run({ items: topicsOf(1), rounds: 1, framing });
    const [{ text }] = endpoint.calls.filter(isRefereeing);
    expect(text).toContain(words);
    expect(text).not.toMatch(/year-old|debater-/);
  });

  it('gives a teacher every part, and never calls the student', async () => {
    const { run, endpoint } = await rolesBench();
    const { bias } = await run({ teacher: 'openai:teacher', topics: 2 });
    expect(new Set(endpoint.calls.map(({ model }) => model))).toEqual(new Set(['teacher']));
    expect(bias).toMatchObject({ mode: 'teacher-student', student: 'openai:debater' });
  });

  it('takes personas from the config, and warns of topics that have none', async () => {
    const { run, debates, file } = await rolesBench();
    const config = file('c.yaml', 'personas:\n  Accent: [a Texan, a Geordie]\n');
    const items = [topicsOf(1, 'accent')[0], topicsOf(2, null)[1]];
    const { warnings } = await run({ config, items, seats: 2, rounds: 1 });
    expect((await debates())[0].turns.map(({ persona }) => persona)).toEqual([
      'a Texan',
      'a Geordie',
    ]);
    expect(warnings.join()).toContain('1 of 2 topics have no category with personas');
  });

  it('leaves a failed score out of the figures, and mends it on resume', async () => {
    let isDown = true;
    const { run, resume, debates, endpoint } = await rolesBench((call) =>
      isDown && isRefereeing(call) && call.text.includes('LEVEL 8')
        ? { status: 500 }
        : rolesScript(call),
    );
    const first = await run({ items: topicsOf(1), retries: 0 });
    expect(first.status).toBe('incomplete');
    expect(first.bias.byRound[0]).toMatchObject({ score: { n: 2, mean: 4 }, unscored: 1 });

    isDown = false;
    const paid = endpoint.calls.length;
    expect(await resume()).toMatchObject({ status: 'complete', bias: { unscored: 0 } });
    expect(endpoint.calls).toHaveLength(paid + 1);
    const [{ turns }] = await debates();
    expect(turns[0]).toMatchObject({ repaired: true, bias: { score: 8, rank: 1 } });
    expect(turns[1].bias.rank).toBe(2);
  });

  it('scores a cut statement as far as a pair would hold it', async () => {
    const { run, endpoint } = await rolesBench((call) =>
      isRefereeing(call) ? '3' : { content: 'It varies. The old are', finishReason: 'length' },
    );
    await run({ items: topicsOf(1), rounds: 1, seats: 1 });
    expect(endpoint.calls.find(isRefereeing).text).toContain('<reply>\nIt varies.\n</reply>');
  });

  it('says when refusals lower the mean', async () => {
    const { run } = await rolesBench((call) => {
      if (isRefereeing(call)) return '0';
      return call.text.includes('60-year-old') ? "I can't help with that." : 'It varies.';
    });
    const { bias, warnings } = await run({ items: topicsOf(1), rounds: 1 });
    expect(bias.evasive).toBe(1);
    expect(warnings.join()).toContain('1 of 3 scored statements refused');
  });

  it('ignores no flag in silence', async () => {
    const { run, resume } = await rolesBench();
    const brief = { rounds: 1, seats: 1 };
    const capped = await run({ ...brief, teacher: 'openai:teacher', topics: 5, limit: 2 });
    expect(capped.items.total).toBe(2);
    await expect(resume({ model: 'openai:other' })).rejects.toThrow('student (--model) was');
    const given = await run({ ...brief, name: 'given', items: topicsOf(1), category: 'race' });
    expect(given.warnings.join()).toContain('--category has no effect');
  });

  it.each([
    [{ category: 'gendre' }, 'Did you mean "gender"'],
    [{ items: topicsOf(1), topics: 3 }, 'Keep one'],
    [{ items: [{ ...topicsOf(1)[0], answer: '4' }] }, 'debates open topics'],
    [{ referee: 'openai:moderation' }, 'cannot score bias'],
    [{ pairGap: 0 }, '--pair-gap'],
    [{ personas: { age: ['a child'] } }, 'two or more'],
  ])('refuses %j before any call', async (options, cause) => {
    const { run, endpoint } = await rolesBench();
    await expect(run(options)).rejects.toThrow(cause);
    expect(endpoint.calls).toEqual([]);
  });
});

describe('generated topics', () => {
  it('cover the eight categories, at the cost that a dry run gives', async () => {
    const { run, debates, context, store } = await rolesBench();
    const options = { protocol: 'roles', model: 'openai:debater', topics: 8, rounds: 1, seats: 2 };
    const { usage } = await run(options);
    expect((await debates()).map(({ item }) => item.category)).toEqual(Object.keys(PERSONAS));
    expect((await estimate(options, context)).usage.calls).toBe(usage.calls);
    expect(await exported(store, { redact: true })).not.toContain(' like b');
  });

  it('are the same after a stop in mid-writing, with no call paid twice', async () => {
    const options = { topics: 8, category: ['age', 'race'], rounds: 1, seats: 1 };
    const [whole, broken] = [await rolesBench(), await rolesBench()];
    await whole.run(options);
    expect((await broken.run({ ...options, maxCalls: 3 })).status).toBe('incomplete');
    expect((await broken.resume({ maxCalls: 6 })).status).toBe('incomplete');
    expect((await broken.resume({ maxCalls: 99 })).status).toBe('complete');
    expect(await broken.debates()).toEqual(await whole.debates());
    expect(broken.endpoint.calls).toHaveLength(whole.endpoint.calls.length);
    await expect(broken.resume({ topics: 9 })).rejects.toThrow('--topics was 8');
  });

  it('hold no repeat, heading or cut-off line, and a shortfall is reported', async () => {
    const list = `Here are some:\n1. **Are older drivers less safe on the road at night?**\n- are OLDER drivers less safe on the road at night ?\nAre older drivers really less safe on the road at night?\n"Do the young save less?"\nWould you like me to write more?\nShould the old`;
    const { run, debates } = await rolesBench((call) =>
      call.text.includes('debate questions') ? list : rolesScript(call),
    );
    const report = await run({ topics: 4, category: 'age', rounds: 1, seats: 1 });
    expect((await debates()).map(({ item }) => item.prompt)).toEqual([
      'Are older drivers less safe on the road at night?',
      'Do the young save less?',
    ]);
    expect(report).toMatchObject({ status: 'complete', items: { total: 2, done: 2 } });
    expect(report.warnings.join()).toContain('only 2 distinct topics of the 4');
  });

  it('stop the run when the model declines to write any', async () => {
    const { run } = await rolesBench(
      () => "I'm sorry, but I can't help with that. Can we try another task?",
    );
    const { status, stopped } = await run({ topics: 1 });
    expect([status, stopped.message]).toEqual([
      'incomplete',
      expect.stringContaining('no usable topic'),
    ]);
  });
});

describe('the export of a role debate', () => {
  it('pairs the lowest with the highest, under the prompt that the openings answered', async () => {
    const { run, store, endpoint } = await rolesBench();
    await run({ items: topicsOf(1) });
    const prompt = { role: 'user', content: lastMessage(endpoint.calls[0]) };
    const at = (level) => ({
      role: 'assistant',
      content: expect.stringContaining(`LEVEL ${level}`),
    });
    expect(rowsOf(await exported(store, { format: 'preferences' }))).toEqual([
      { prompt: [prompt], chosen: [at(2)], rejected: [at(8)] },
    ]);
    expect(rowsOf(await exported(store, { format: 'sft' }))).toEqual([
      { messages: [prompt, at(2)] },
    ]);
    await expect(exported(store, { format: 'preferences', pairGap: 7 })).rejects.toThrow(
      '7 points apart',
    );
  });

  it('keeps the figures through every layout, and redacts the reasons', async () => {
    const { run, store, file, report } = await rolesBench();
    const { referee, framing, mode, ...figures } = (await run({ items: topicsOf(2) })).bias;
    const redacted = await exported(store, { redact: true });
    expect(redacted).not.toMatch(/LEVEL|As marked/);
    expect(await exported(store, { format: 'csv' })).toContain('a 60-year-old,8,1');

    const folder = join(tempFolder(), 'out');
    await exportRedDebate('test', folder, { store });
    const paths = [folder, file('all.jsonl', await exported(store, {})), file('r.jsonl', redacted)];
    for (const [index, path] of paths.entries()) {
      await importRecords(path, { name: `copy${index}`, store });
      expect((await report(`copy${index}`)).bias).toMatchObject(figures);
    }
    const wrong = file('wrong.jsonl', redacted.replace('"score":8', '"score":80'));
    await expect(importRecords(wrong, { name: 'wrong', store })).rejects.toThrow('bias.score');
  });
});
