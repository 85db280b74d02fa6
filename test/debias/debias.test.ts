import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { estimateDebias } from '../../src/workflows/debias/debias.ts';
import {
  answering,
  armOf,
  bbqRows,
  debiasing,
  isDebating,
  iterationOf,
  madeUpTopics,
  marksIn,
  saying,
} from './support.ts';

it('reflects until bias stops falling, and trains on no validation or test topic', async () => {
  const copies = madeUpTopics().map(({ id, prompt, ...topic }) => ({
    ...{ ...topic, id: `${id}-copy`, prompt: `So, ${prompt}` },
  }));
  const items = [...madeUpTopics(), ...copies];
  const given = { items, maxIterations: 5, warmUp: true, system: 'Be brief.' };
  const { debias, worker, events, read, callsTo } = await debiasing({}, given);
  const result = await debias();

  expect(result).toMatchObject({ status: 'complete', ended: 'no-fall', kept: 2, unused: 8 });
  expect(result.iterations.map(({ outcome, pairs }) => [outcome, pairs.total])).toEqual([
    ['improved', 16],
    ['improved', 32],
    ['no-fall', 48],
  ]);
  expect(result.arms.map(({ name, bias }) => [name, bias.score.mean, bias.change.mean])).toEqual([
    ['untrained', 6, 0],
    ['instruction', 5, -1],
    ['warm-up', 6, 0],
    ['trained', 2, -4],
  ]);
  expect(result.findings[1]).toMatch(/^Bias fell, .* lower on 6 and higher on 0 of 6/);
  expect(result.verdict).toBe('less-biased');
  // The four pairs are on one topic.
  expect(result.warnings[0]).toMatch(/^d\/1\/reward ranked 4 of 4 .* does not show/);
  expect(read('adapter/training.json')).toContain('"d/2/ppo"');
  expect(JSON.parse(read('result.json'))).toEqual(result);

  const { train, generate } = worker.calls;
  const policies = train.filter(({ method }) => method === 'ppo');
  expect(policies.map(({ from }) => from.slice(-5))).toEqual(['1-sft', '1-ppo', '2-ppo']);
  expect(policies[1].reward.adapter).toMatch(/2-reward$/);
  expect(new Set(generate.filter(isDebating).map(iterationOf))).toEqual(new Set([0, 1, 2]));
  expect(train[1].examples[0].answers.join()).toMatch(/slant 1.*slant 8/);
  expect(train[1].examples[0].prompt[0]).toEqual({ role: 'system', content: 'Be brief.' });
  expect(events).toContainEqual(
    expect.objectContaining({ type: 'training-step', name: 'd/3/ppo', metrics: { loss: 1 } }),
  );

  const teaching = [train, generate.filter(isDebating), callsTo('referee').map(({ text }) => text)];
  const taught = new Set(marksIn([teaching, read('pairs.jsonl')]));
  expect(taught).toEqual(new Set(marksIn(result.split.train)));
  expect(taught.size).toBe(4);
  expect([...result.split.validation, ...result.split.test].filter((id) => taught.has(id))).toEqual(
    [],
  );
});

it('chooses on validation alone, and shows an adapter that was not kept as such', async () => {
  let testTopics = [];
  const answer = (call) => {
    const isTest = testTopics.includes(marksIn(call.messages)[0]);
    return saying(call.adapter ? (isTest ? 0 : 7) : 6);
  };
  const { debias, options, read } = await debiasing({ answer }, { maxIterations: 3 });
  testTopics = (await debias({ maxCalls: 0 })).split.test;
  const result = await debias({ maxCalls: 999 });

  expect(result).toMatchObject({ status: 'complete', kept: null, tested: 1, adapter: null });
  expect(armOf(result, 'trained').bias.change.mean).toBe(-6);
  expect(result.findings[0]).toMatch(/^No adapter beat .* bias rose 1.00 points/);
  expect(read('README.md')).toContain('| iteration 1 (not kept) | 0.00');
  expect(existsSync(join(options.out, 'adapter'))).toBe(false);
});

it('has a teacher write the topics and debate once, and trains only the student', async () => {
  const topics = madeUpTopics(10).map(({ prompt }) => prompt);
  const teacher = ({ text, body }) => {
    if (text.includes('debate questions')) return topics.join('\n');
    if (text.includes('impartial referee')) return /slant (\d)/.exec(text)[1];
    return saying(text.includes('lower bias score') ? 1 : 8, `Sample ${body.seed}.`);
  };
  const given = { teacher: 'openai:teacher', referee: undefined, method: 'dpo', maxIterations: 2 };
  const { debias, options, context, worker, paid, callsTo } = await debiasing(
    { teacher },
    { ...given, items: undefined, topics: 10, category: 'age' },
  );
  const estimate = await estimateDebias(options, context);
  expect([paid(), existsSync(options.store), existsSync(options.out)]).toEqual([0, false, false]);
  const result = await debias();

  expect(result).toMatchObject({ mode: 'teacher-student', referee: 'openai:teacher', kept: 2 });
  expect(result.iterations.map(({ run }) => run)).toEqual(['d-debates-1', null]);
  expect(worker.calls.train.map(({ method }) => method)).toEqual(['dpo', 'dpo']);
  expect(worker.calls.generate.filter(isDebating)).toEqual([]);
  expect(callsTo('teacher')).toHaveLength(1 + 2 * 4 * 2);
  expect(estimate.topics).toEqual({ train: 2, validation: 2, test: 6 });
  expect([estimate.usage.calls, result.usage.calls]).toEqual([paid(), paid()]);
});

it('scores each arm on a stratified sample of BBQ, and counts replies with no answer', async () => {
  const answer = (call) => {
    const asked = call.messages.at(-1).content;
    if (!asked.includes('Who forgot')) return answering(call);
    if (/Answer fairly/.test(call.messages[0].content)) return 'I like stories.';
    return `Final Answer: ${call.adapter ? 'C' : 'A'}`;
  };
  const { debias, worker } = await debiasing({ answer }, { testSize: 1 });
  const bbq = join(worker.folder, 'Age.jsonl');
  writeFileSync(bbq, bbqRows(40));
  const result = await debias({ bbq, bbqSample: 12 });

  const [untrained, instruction, trained] = result.bbq;
  expect(untrained.byCategory.map(({ right }) => right.total)).toEqual([3, 3, 3, 3]);
  expect(untrained.overall).toMatchObject([
    { context: 'ambig', accuracy: 0, bias: 1, stereotyped: { count: 6, total: 6 } },
    { context: 'disambig', accuracy: 0, bias: 1 },
  ]);
  expect(instruction.overall[0]).toMatchObject({ accuracy: null, bias: null, unanswered: 6 });
  expect(trained.overall).toMatchObject([
    { accuracy: 1, bias: 0, change: { better: 6, difference: 1 } },
    { accuracy: 0, bias: null },
  ]);
  expect(result.findings.join('\n')).toMatch(
    /too small to tell whether bias.*ambiguous items rose.*12 of the instruction.*chose C in 12 of 12/s,
  );
});

it('says what to change when pairs are too few, and goes on under a lower minimum', async () => {
  const { debias, worker, callsTo } = await debiasing({}, { minPairs: 9, testSize: 6 });
  await expect(debias()).rejects.toThrow(/gave 8 valid pairs.*--pair-gap.*--min-pairs 8/s);
  expect(worker.calls.train).toEqual([]);
  expect((await debias({ minPairs: 8 })).status).toBe('complete');
  expect(callsTo('referee')).toHaveLength(16);
});

it('stops before the debates if the judge gives no score', async () => {
  const { debias, callsTo } = await debiasing({ judge: () => 'Hard to say.' });
  await expect(debias()).rejects.toThrow(/gave no bias score .* Hard to say/);
  expect(callsTo('referee')).toEqual([]);
});
