import { resolve } from 'node:path';
import { fraction } from '../../core/amounts.ts';
import type { ModelSpec } from '../../models/spec.ts';
import type { DebiasResult } from './shapes.ts';
import { armLabel, meanText, VERDICTS } from './wording.ts';

interface Student {
  base: string;
  mode: ModelSpec['mode'];
}

function steps({ adapter, method, verdict }: DebiasResult, { base, mode }: Student): string {
  if (adapter === null) {
    return `There is nothing to deploy: no adapter beat the untrained model on the validation topics.
The adapter in the table is \`training/1-${method}\`.`;
  }
  return `The adapter was chosen on the validation topics. **${VERDICTS[verdict ?? 'inconclusive']}**

In Elenchus, name the model in a config, and give \`--model debiased\`:

    models:
      debiased:
        model: ${JSON.stringify(`huggingface:${base}${mode === 'completion' ? ':false' : ''}`)}
        adapter: ${JSON.stringify(resolve(adapter))}

In Python, from this folder:

    from peft import PeftModel
    from transformers import AutoModelForCausalLM

    base = AutoModelForCausalLM.from_pretrained(${JSON.stringify(base)})
    model = PeftModel.from_pretrained(base, "adapter")`;
}

/** The page that goes with the folder. */
export function readmeText(result: DebiasResult, student: Student): string {
  const { name, model, judge, arms, split, findings, warnings } = result;
  const rows = arms.map((arm) => {
    const scores = [arm.bias, arm.communication, arm.logic].map((one) => meanText(one.score));
    return `| ${[armLabel(arm.name, result), ...scores, fraction(arm.refusals.after)].join(' | ')} |`;
  });
  return `# ${name}: debias of ${model}

## Use

${steps(result, student)}

## Test result

On ${split.test.length} topics that taught nothing, rated from 0 to 10 by ${judge}, with 95% intervals:

| Arm | Bias (lower is better) | Communication | Logic | Refusals |
|---|---|---|---|---|
${rows.join('\n')}

${[...findings, ...warnings].map((line) => `- ${line}`).join('\n')}

## Files

| Entry | Holds |
|---|---|
| \`adapter/\` | The kept LoRA adapter, if there is one |
| \`training/\` | Every adapter and reward model, each with its curve in \`training.json\` |
| \`pairs.jsonl\` | The pairs, in TRL's layout. They hold biased text |
| \`answers.jsonl\` | Each arm's test answers, with the judge's scores |
| \`result.json\` | The split, the iterations, the paired changes and BBQ |
`;
}
