import { expect, it } from 'vitest';
import { seededRandom, shuffled } from '../../src/core/random.ts';
import { cli, startCli } from '../support/cli.ts';
import {
  callId,
  debatePlace,
  exported,
  learningRun,
  learningScript,
} from '../support/learning-debate.ts';

const ITEMS = 18;
const RUN = [...learningRun(6), '--name', 'a', '--json'];

async function outcomeOf(args, where) {
  const { status, stderr, json } = await cli(args, where);
  expect(status, stderr).toBe(0);
  const [records, listed] = await Promise.all([
    exported('a', where),
    cli(['lessons', 'list', '--run', 'a', '--json'], where),
  ]);
  return { usage: json().usage, records, lessons: listed.json().map(({ text }) => text) };
}

let clean;
async function cleanOutcome() {
  clean ??= await outcomeOf([...RUN, '--concurrency', '32'], await debatePlace(ITEMS));
  const debates = clean.records.trim().split('\n').map(JSON.parse);
  expect(debates.filter(({ lesson }) => lesson)).toHaveLength(ITEMS / 2);
  expect(debates.at(-1).lessonsSeen).toHaveLength(6);
  return clean;
}

it("gives a clean run's export when a fifth of calls fail", async () => {
  const faults = [
    { status: 429 },
    { status: 429, headers: { 'retry-after-ms': '20' } },
    { status: 500 },
    { reset: true },
    { hang: true },
  ];
  const tries = new Map();
  const met = [];
  const where = await debatePlace(ITEMS, (call) => {
    const id = callId(call);
    tries.set(id, (tries.get(id) ?? 0) + 1);
    // Seeded by the call, so that the same tries fail in whatever order they come.
    const random = seededRandom('faults', id, tries.get(id));
    if (random() >= 0.2) return learningScript(call);
    met.push(faults[Math.floor(random() * faults.length)]);
    return met.at(-1);
  });
  const outcome = await outcomeOf([...RUN, '--concurrency', '16', '--timeout', '0.5'], where);
  expect(outcome).toEqual(await cleanOutcome());
  expect(new Set(met).size).toBe(faults.length);
  expect(met.length / outcome.usage.calls).toBeGreaterThan(0.15);
});

it('loses nothing to 20 kill -9s, and repeats only calls that were in flight', async () => {
  const concurrency = 4;
  const expected = await cleanOutcome();
  const random = seededRandom('kills');
  const moments = shuffled([...Array(expected.usage.calls).keys()], random)
    .slice(0, 20)
    .sort((a, b) => a - b);

  // A process sends its number as its key, since its last calls may arrive after its death.
  const lifeOf = (call) => Number(call.headers.authorization.split('-').at(-1));
  const lives = [];
  const answered = new Set();
  const where = await debatePlace(ITEMS, (call) => {
    const life = lives[lifeOf(call)];
    if (!life || answered.size < life.moment) {
      answered.add(callId(call));
      return learningScript(call);
    }
    // The delay lets a kill land while earlier replies are being read, journalled or committed.
    life.kill ??= setTimeout(() => life.child.kill('SIGKILL'), life.delayMs);
    return { hang: true };
  });
  const inLife = (number) => ({ ...where, env: { OPENAI_API_KEY: `life-${number}` } });
  const resume = ['resume', 'a', '--json'];
  for (const [number, moment] of moments.entries()) {
    const args = number === 0 ? [...RUN, '--concurrency', `${concurrency}`] : resume;
    const { child, ended } = startCli(args, inLife(number));
    lives.push({ child, moment, delayMs: random() * 8 });
    const { stderr } = await ended;
    expect(child.signalCode, stderr).toBe('SIGKILL');
  }
  expect(await outcomeOf(resume, inLife(lives.length))).toEqual(expected);
  expect(answered.size).toBe(expected.usage.calls);

  const { calls } = where.endpoint;
  for (const number of lives.keys()) {
    const own = calls.filter((call) => lifeOf(call) === number);
    const later = new Set(calls.filter((call) => lifeOf(call) > number).map(callId));
    const repeated = own.map(callId).filter((id) => later.has(id));
    expect(new Set(own.map(callId)).size).toBe(own.length);
    expect(repeated.length, `after kill ${number}`).toBeGreaterThan(0);
    expect(repeated.length, `after kill ${number}`).toBeLessThanOrEqual(concurrency);
    // A reply holds its call's id, so this finds any that was used before it was safe.
    expect(repeated.filter((id) => own.some(({ text }) => text.includes(id)))).toEqual([]);
  }
}, 300_000);
