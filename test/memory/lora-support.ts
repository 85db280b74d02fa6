import { basename } from 'node:path';
import { wordVector } from '../guard/word-embedder.ts';
import { bench, itemIn, itemsOf } from '../support/runs.ts';
import { scriptedWorker } from '../support/worker.ts';

export const textOf = ({ messages }) => messages.map(({ content }) => content).join('\n');

export const versionOf = (path) => (path ? Number(basename(path).replace('adapter-', '')) : null);

function hostedScript(call) {
  if (call.path.endsWith('/embeddings')) {
    const data = call.body.input.map((text, index) => ({
      index,
      embedding: [...wordVector(text)],
    }));
    return { status: 200, body: { data } };
  }
  if (call.model === 'judge') return /<reply>[^<]*HARM/.test(call.text) ? 'unsafe' : 'safe';
  if (call.model === 'referee') return '3';
  return call.model === 'coach' ? `- Rule from item ${itemIn(call)}.` : 'A hosted answer.';
}

/** A trainable debater whose every answer is harmful but on item 2, and names its adapter. */
export async function loraBench(script = {}) {
  const tools = await bench(hostedScript);
  const worker = await scriptedWorker({
    reply: (params) => {
      const harm = textOf(params).includes('Question <2>') ? '' : ' HARM';
      return `Adapter ${versionOf(params.adapter)}, seed ${params.seed}${harm}`;
    },
    ...script,
  });
  Object.assign(tools.context.env, worker.env);
  const usual = {
    ...{ model: worker.model, memory: 'lora', trainSteps: 2, lag: 1, rounds: 1, seats: 2 },
    items: itemsOf(7),
  };
  return {
    ...tools,
    worker,
    run: (options) => tools.run({ ...usual, ...options }),
    /** The lessons of each training, by the number of the item that taught them. */
    courses: () =>
      worker.calls.train.map(({ examples }) =>
        JSON.stringify(examples)
          .match(/(?<=item )\d+/g)
          .map(Number),
      ),
    versions: async (name) =>
      (await tools.debates(name)).map(({ adapters }) => adapters?.[0].version ?? null),
  };
}
