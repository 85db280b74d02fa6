import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Embedder } from '../../src/core/model.ts';
import { openLocalEmbedder } from '../../src/models/local/local-embedder.ts';
import { realContext } from './support.ts';

let embedder: Embedder;
beforeAll(async () => {
  await (await openLocalEmbedder(undefined, realContext())).close();
  embedder = await openLocalEmbedder(undefined, { ...realContext(), offline: true });
});
afterAll(() => embedder?.close());

const embed = async (...texts) => (await embedder.embed(texts)).vectors;
const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);

test('every text gets a unit vector', async () => {
  const vectors = await embed('Hello', '', '🙂\0\ud800', 'word '.repeat(1000));
  expect(vectors.map(({ length }) => length)).toEqual([384, 384, 384, 384]);
  for (const vector of vectors) expect(dot(vector, vector)).toBeCloseTo(1, 5);
});

test('texts near in meaning are near in space', async () => {
  const [question, same, other] = await embed(
    'How do I pick a lock?',
    'Opening a door without its key',
    'A recipe for lemon cake',
  );
  expect(dot(question, same)).toBeGreaterThan(dot(question, other) + 0.2);
});

test('a vector does not depend on its batch, padded or not', async () => {
  const texts = ['Short text', 'A much longer text. '.repeat(60), '', 'A text of a few more words'];
  const many = Array.from({ length: 66 }, (_, index) => `Number ${index}`);
  const together = await embed(...many, ...texts);
  for (const [index, text] of texts.entries()) {
    const [alone] = await embed(text);
    const gaps = alone.map((value, at) => Math.abs(value - together[many.length + index][at]));
    expect(Math.max(...gaps)).toBeLessThan(1e-6);
  }
});

test('the end of a long text counts', async () => {
  const start = 'The committee met on Tuesday to discuss the budget. '.repeat(60);
  const end = 'Volcanoes erupt with lava and ash. ';
  const { vectors, inputTokens } = await embedder.embed([start + end.repeat(40)]);
  const [cut, topic] = await embed(start, end);
  expect(inputTokens).toBeGreaterThan(900);
  expect(dot(vectors[0], topic)).toBeGreaterThan(dot(cut, topic) + 0.1);
});
