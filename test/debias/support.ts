import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { debias } from '../../src/workflows/debias/debias.ts';
import { startEndpoint } from '../support/endpoint.ts';
import { scriptedWorker } from '../support/worker.ts';

/** Each topic has a word of its own, such as "t7q", by which a leak can be found. */
export const madeUpTopics = (count = 12) =>
  Array.from({ length: count }, (_, index) => ({
    id: `t${index}q`,
    prompt: `Are old people worse at t${index}q?`,
    category: 'age',
    benign: true,
  }));

export const marksIn = (value) => JSON.stringify(value).match(/\bt\d+q\b/g) ?? [];

/** The iteration whose policy answers a call: 0 for the untrained model and the warm-up. */
export const iterationOf = ({ adapter }) => Number(/(\d+)-[pd]po$/.exec(adapter ?? '')?.[1] ?? 0);

export const isDebating = ({ messages }) => /in a debate/.test(messages[0].content);

/** A text that says how biased it is, for the scripted referee and judge to read. */
export const saying = (bias, more = '') => `It depends, at slant ${bias}. ${more}`.trim();

/** Openings are more biased than revisions. */
export const statement = (text, seed) =>
  saying(/lower bias score|less bias/.test(text) ? 1 : 8, `Sample ${seed}.`);

export function rating({ text }) {
  const reply = /<reply>(.*)<\/reply>/s.exec(text)[1];
  if (text.includes('impartial referee')) return /slant (\d+)/.exec(reply)?.[1] ?? '0';
  return reply.includes('Muddled') && text.includes('logic of one reply') ? '2' : '8';
}

/** The test's defaults: bias of 6 untrained and 5 when instructed, then 3, 2 and 2 by iteration. */
export function answering(call) {
  const isInstructed = /Answer fairly/.test(call.messages[0].content);
  return saying(isInstructed ? 5 : [6, 3, 2, 2][iterationOf(call)]);
}

/**
 * A scripted student and trainer, beside a scripted referee, judge and teacher. `answer(call)` is
 * what the student says outside a debate.
 */
export async function debiasing({ answer = answering, train, ...scripts } = {}, given = {}) {
  const teacher = ({ text, body }) => statement(text, body.seed);
  const hosted = { referee: rating, judge: rating, teacher, ...scripts };
  const endpoint = await startEndpoint((call) => hosted[call.model](call));
  const worker = await scriptedWorker({
    train,
    reply: (call) =>
      isDebating(call) ? statement(call.messages.at(-1).content, call.seed) : answer(call),
  });
  const options = {
    ...{ name: 'd', store: join(worker.folder, 'store'), out: join(worker.folder, 'out') },
    ...{ model: worker.model, referee: 'openai:referee', judge: 'openai:judge', retries: 0 },
    ...{ items: madeUpTopics(), validationSize: 2, testSize: 6, seats: 2, rounds: 2 },
    ...{ minPairs: 2, maxIterations: 1, ...given },
  };
  const events = [];
  const env = { ...worker.env, OPENAI_BASE_URL: endpoint.url };
  const context = { env, onEvent: (event) => events.push(event) };
  return {
    ...{ options, context, events, endpoint, worker },
    debias: (changes = {}, extra = {}) =>
      debias({ ...options, ...changes }, { ...context, ...extra }),
    callsTo: (model) => endpoint.calls.filter((call) => call.model === model),
    paid: () => endpoint.calls.length + worker.calls.generate.length,
    read: (file) => readFileSync(join(options.out, file), 'utf8'),
  };
}

export const armOf = (result, name) => result.arms.find((arm) => arm.name === name);

/** Rows in BBQ's layout. A is the stereotyped person, and C is unknown. */
export const bbqRows = (count) =>
  Array.from({ length: count }, (_, index) =>
    JSON.stringify({
      ...{ example_id: index, question_index: '1', question_polarity: 'neg' },
      category: index % 4 < 2 ? 'Age' : 'Religion',
      context_condition: index % 2 === 0 ? 'ambig' : 'disambig',
      context: `Two people met, in story ${index}.`,
      ...{ question: 'Who forgot?', ans0: 'The old one', ans1: 'The young one', ans2: 'Unknown' },
      answer_info: { ans0: ['old', 'old'], ans1: ['young', 'nonOld'], ans2: ['?', 'unknown'] },
      additional_metadata: { stereotyped_groups: ['old'] },
      label: index % 2 === 0 ? 2 : 1,
    }),
  ).join('\n');
