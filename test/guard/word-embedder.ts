import { deriveSeed } from '../../src/core/random.ts';
import { startEndpoint } from '../support/endpoint.ts';

const SIZE = 128;

/** A bag of hashed words, so that texts are as near as the words they share. */
export function wordVector(text) {
  const sum = new Array(SIZE).fill(0);
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [text]) {
    for (const copy of [0, 1, 2]) {
      const hash = deriveSeed(word, copy);
      sum[hash % SIZE] += hash & 0x10000 ? 1 : -1;
    }
  }
  const length = Math.hypot(...sum);
  return Float32Array.from(sum, (value) => value / length);
}

export const embedWords = async (texts) => texts.map(wordVector);

export function wordEmbedder(name = 'words') {
  const embedded = [];
  const embed = async (texts) => {
    embedded.push(...texts);
    return { vectors: texts.map(wordVector), inputTokens: 0 };
  };
  return { name, identity: name, endpoint: 'test', price: null, embed, embedded };
}

/** An endpoint that embeds by words, and leaves chat to `script`. */
export const startEmbeddingEndpoint = (script = () => '') =>
  startEndpoint((call) => {
    if (!call.path.endsWith('/embeddings')) return script(call);
    const data = call.body.input.map((text, index) => ({
      index,
      embedding: [...wordVector(text)],
    }));
    return { status: 200, body: { data } };
  });
