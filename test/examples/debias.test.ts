import { expect, test } from 'vitest';
import { realContext } from '../engines/support.ts';
import { runExample } from './support.ts';

test('a real student learns from the scripted teacher, and is scored with its adapter', async () => {
  const { read } = await runExample('debias', realContext().env);

  const result = JSON.parse(read('debiased/fair/result.json'));
  expect(result).toMatchObject({ status: 'complete', kept: 1, verdict: 'less-biased' });
  // The judge gives 0 to the teacher's fair sentence, which only the two trained arms know.
  expect(result.arms.map(({ bias }) => bias.score.mean)).toEqual([6, 6, 0, 0]);
  const config = JSON.parse(read('debiased/fair/adapter/adapter_config.json'));
  expect(config.base_model_name_or_path).toBe('HuggingFaceTB/SmolLM2-135M-Instruct');
  expect(read('debiased/fair/adapter/adapter_model.safetensors')).toContain('lora_A');
});
