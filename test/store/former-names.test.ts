import { expect, it, onTestFinished } from 'vitest';
import { endpointChanges } from '../../src/runs/execution/endpoints.ts';
import { openStore } from '../../src/store/store.ts';
import { readTraining } from '../../src/training/adapters.ts';
import { tempFolder } from '../support/folders.ts';

async function emptyStore() {
  const store = await openStore(tempFolder(), 'write');
  onTestFinished(() => store.close());
  return store;
}

const training = (status, measure) => ({
  ...{ status, fingerprint: 'f', model: 'huggingface:m', settings: {} },
  before: { rows: 4, [measure]: { count: 3, total: 4 } },
  after: status === 'complete' ? { rows: 4, [measure]: { count: 1, total: 4 } } : null,
  curve: [{ step: 1, metrics: { loss: 2, [measure]: 0.5 } }],
});

it("reads a stopped training as incomplete, and its cutOff as truncated, and leaves today's", async () => {
  const { documents } = await emptyStore();
  const current = training('incomplete', 'truncated');
  await documents.put('training', 'old', training('stopped', 'cutOff'));
  await documents.put('training', 'new', current);
  expect(await documents.get('training', 'old')).toEqual(current);
  expect((await documents.list('training')).map(({ document }) => document)).toEqual([
    current,
    current,
  ]);
});

it("reads the cutOff in an adapter's training.json as truncated", () => {
  const folder = tempFolder({ 'training.json': JSON.stringify(training('complete', 'cutOff')) });
  expect(readTraining(folder)).toEqual(training('complete', 'truncated'));
});

it("reads a debias's flags and trainings under today's names", async () => {
  const { documents } = await emptyStore();
  const debias = (tokens, measure) => ({
    settings: { own: { [`--answer-${tokens}`]: 64, [`--bbq-${tokens}`]: 16, '--method': 'ppo' } },
    result: { iterations: [{ iteration: 1, trainings: [training('complete', measure)] }] },
  });
  await documents.put('debias', 'd', debias('tokens', 'cutOff'));
  expect(await documents.get('debias', 'd')).toEqual(debias('max-tokens', 'truncated'));
});

it('does not say that a local model has moved, now that each has an endpoint of its own', async () => {
  const store = await emptyStore();
  const endpoints = (local, hosted) => Object.entries({ 'local:m': local, 'openai:m': hosted });
  await store.documents.put('endpoints', 'run', endpoints('local', 'here'));
  expect(await endpointChanges(store, 'run', endpoints('local:m', 'there'))).toEqual([
    expect.stringContaining('openai:m answered at here'),
  ]);
});

it('finds the vectors that were kept by name, unless the name may mean another model', async () => {
  const { embeddings } = await emptyStore();
  const vector = Float32Array.of(1, 0);
  const kept = async (name, endpoint) => {
    await embeddings.put(`${name} at ${endpoint}`, 'text', vector);
    return embeddings.find({ identity: 'digest', name, endpoint }, 'text');
  };
  expect(await kept('openai:e', 'here')).toEqual(vector);
  expect(await kept('alias', 'here')).toBeNull();
  expect(await kept('local:./folder', 'local')).toBeNull();
});
