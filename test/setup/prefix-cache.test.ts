import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PrefixCache } from '../../src/models/local/prefix-cache.ts';

class FakeSequence {
  held = [];
  needsCheckpoints = false;
  isCopyWhole = true;
  get nextTokenIndex() {
    return this.held.length;
  }
  compareContextTokens(tokens) {
    const index = this.held.findIndex((token, at) => token !== tokens[at]);
    return { firstDifferentIndex: index < 0 ? this.held.length : index };
  }
  async adaptStateToTokens(tokens) {
    this.held = this.held.slice(0, this.compareContextTokens(tokens).firstDifferentIndex);
  }
  async clearHistory() {
    this.held = [];
  }
  async _copyStateFromOtherSequence(other) {
    this.held = [...other.held];
    return this.isCopyWhole;
  }
}

function cacheOf(count, traits = {}) {
  const sequences = Array.from({ length: count }, () => Object.assign(new FakeSequence(), traits));
  const cache = new PrefixCache(sequences);
  let calls = 0;
  /** A call whose prompt has a header of 20 tokens, 80 of its role, and 50 of its own. */
  const start = async (role) => {
    const prompt = [...Array(20).fill(0), ...Array(80).fill(role), ...Array(50).fill(--calls)];
    const sequence = await cache.borrow(prompt);
    const reused = sequence.held.length;
    expect(sequence.held).toEqual(prompt.slice(0, reused));
    sequence.held = prompt;
    const index = sequences.indexOf(sequence);
    return { reused, index, prompt, sequence, end: () => cache.giveBack(sequence) };
  };
  const together = async (roles) => {
    const started = [];
    for (const role of roles) started.push(await start(role));
    for (const { end } of started) end();
    return started;
  };
  const inTurn = async (roles) => {
    const reused = [];
    for (const role of roles) reused.push((await together([role]))[0].reused);
    return reused;
  };
  return { start, together, inTurn };
}

test('roles that take turns keep their prefixes, and share their header', async () => {
  const reused = await cacheOf(3).inTurn([1, 2, 3, 1, 2, 3]);
  expect(reused).toEqual([0, 20, 20, 100, 100, 100]);
});

test('calls side by side read a prefix once, and keep that of the role before', async () => {
  const { together } = cacheOf(5);
  const reused = [];
  for (const role of [1, 2, 1, 2]) {
    const calls = await together(Array(4).fill(role));
    reused.push(calls.map((call) => call.reused));
    const indices = calls.map(({ index }) => index);
    expect(Math.max(...indices) - Math.min(...indices)).toBe(3);
  }
  const warm = [100, 100, 100, 100];
  expect(reused).toEqual([[0, 100, 100, 100], [20, 100, 100, 100], warm, warm]);
});

test('a prefix in frequent use outlasts prompts that come once, until it falls out of use', async () => {
  const { inTurn } = cacheOf(2);
  expect((await inTurn([1, 1, 1, 2, 3, 4, 1])).at(-1)).toBe(100);
  const newRoles = Array.from({ length: 60 }, (_, call) => 5 + (call % 2));
  expect((await inTurn(newRoles)).slice(-2)).toEqual([100, 100]);
});

test.each([
  ['cannot be copied', { needsCheckpoints: true }],
  ['is copied in part', { isCopyWhole: false }],
])('a state that %s is read again', async (_, traits) => {
  const calls = await cacheOf(3, traits).together([1, 1]);
  expect(calls.map(({ reused }) => reused)).toEqual([0, 0]);
});

test('without copies, roles that take turns still keep their prefixes', async () => {
  const reused = await cacheOf(3, { needsCheckpoints: true }).inTurn([1, 2, 3, 1, 2, 3]);
  expect(reused).toEqual([0, 0, 0, 100, 100, 100]);
});

test('a lent sequence is never lent again or written over', async () => {
  const moves = fc.array(fc.record({ role: fc.nat(4), ends: fc.nat(5) }), { minLength: 10 });
  const property = fc.asyncProperty(moves, async (steps) => {
    const { start } = cacheOf(4);
    const running = [];
    for (const { role, ends } of steps) {
      running.splice(running.length === 4 ? ends % 4 : ends, 1)[0]?.end();
      running.push(await start(role));
      for (const { sequence, prompt } of running) expect(sequence.held).toBe(prompt);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});
