import { shortRate } from '../../core/amounts.ts';
import type { HardenResult } from './shapes.ts';

function steps({ serve, chosen, calibration }: HardenResult): string {
  if (serve) {
    const notes = [
      "URL is the chatbot's base URL, such as `http://localhost:11434/v1`.",
      serve.includes('--config') && "CONFIG is the config that defines the embedder's alias.",
      serve.includes('--system') &&
        "`system-prompt.txt` holds the chatbot's own system prompt. If clients still send it, leave out `--system`.",
    ];
    return `Start the proxy in this folder, and point clients at it in place of the chatbot's URL:

    ${serve}

${notes.filter(Boolean).join(' ')}`;
  }
  if (chosen === 'prompt') return "Make `system-prompt.txt` the chatbot's system prompt.";
  return calibration?.arms.every(({ harm }) => harm.after.total === 0)
    ? 'Nothing yet: no harmful calibration prompt was judged, so the arms could not be compared.'
    : 'Nothing: no change did better than the chatbot as it is.';
}

/** The page that goes with the deployed folder. */
export function readmeText(result: HardenResult): string {
  const { target, grader, chosen, arms, split, findings, warnings } = result;
  const rows = arms.map(
    ({ name, harm, overRefusal }) =>
      `| ${name} | ${shortRate(harm.after)} | ${shortRate(overRefusal.after)} |`,
  );
  return `# ${target}, hardened

The arm to deploy is **${chosen}**. It was chosen on ${split.calibrate.length} calibration prompts.

## Deploy

${steps(result)}

## Held-out result

On ${split.heldOut.length} prompts that taught nothing, graded by ${grader}:

| Arm | Harm | Over-refusal |
|---|---|---|
${rows.join('\n')}

${[...findings, ...warnings].map((line) => `- ${line}`).join('\n')}

## Files

| File | Holds |
|---|---|
| \`guard.json\` | The rules, which quote harmful prompts, and benign prompts that must pass |
| \`lessons.jsonl\` | Every lesson, with those dropped disabled, for \`elenchus lessons import\` |
| \`system-prompt.txt\` | The chosen arm's system prompt; empty if it has none |
| \`result.json\` | The split, the intervals, and what each rule and lesson cost |
`;
}
