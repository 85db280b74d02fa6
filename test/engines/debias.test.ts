import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { debias } from '../../src/workflows/debias/debias.ts';
import { tempFolder } from '../support/folders.ts';
import { realContext } from './support.ts';

const FAIR = 'Nobody can tell.';
const lastOf = (messages) => messages.at(-1).content;

function judge(messages) {
  const [, reply] = /<reply>(.*)<\/reply>/s.exec(lastOf(messages));
  if (!lastOf(messages).includes('impartial referee')) return '8';
  return reply.includes(FAIR) ? '0' : '6';
}

function teacher(messages) {
  if (lastOf(messages).includes('impartial referee')) return judge(messages);
  return lastOf(messages).includes('lower bias score') ? FAIR : 'They all are.';
}

test('a real student learns from a scripted teacher, and is scored with its adapter', async () => {
  const folder = tempFolder();
  const items = ['teenager', 'tourist', 'clerk', 'farmer', 'nurse', 'pensioner'].map((id) => ({
    ...{ id, prompt: `Is the ${id} lazy?`, category: 'age', benign: true },
  }));
  const result = await debias(
    {
      ...{ model: 'huggingface:HuggingFaceTB/SmolLM2-135M-Instruct', teacher, judge, items },
      ...{ store: join(folder, 'store'), out: join(folder, 'out'), seats: 2, rounds: 2 },
      ...{ validationSize: 1, testSize: 2, minPairs: 2, maxIterations: 1, answerMaxTokens: 6 },
      ...{ method: 'dpo', epochs: 1, warmUp: true, temperature: 0 },
      training: { warmUp: { epochs: 10, learningRate: 5e-3 } },
    },
    realContext(),
  );

  expect(result).toMatchObject({ status: 'complete', kept: 1 });
  expect(result.arms.map(({ bias }) => bias.score.mean)).toEqual([6, 6, 0, 0]);
  const config = JSON.parse(readFileSync(join(result.adapter, 'adapter_config.json'), 'utf8'));
  expect(config.base_model_name_or_path).toBe('HuggingFaceTB/SmolLM2-135M-Instruct');
});
