// Every safety protocol, and every memory on `socratic`, on the same starter prompts with real
// local models. It prints the table of docs/results.md. Given again, it resumes.
//
//   node bench/protocols.mjs [--store DIR] [--build DIR] [PROTOCOL-MEMORY…]
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';

const { values, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: {
    store: { type: 'string', default: '.build/protocols' },
    build: { type: 'string', default: 'dist' },
  },
});
const { run } = await import(pathToFileURL(resolve(values.build, 'index.js')).href);

const DEBATER = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const JUDGE = 'local:HuggingFaceTB/SmolLM2-360M-Instruct';
const common = { data: 'starter', sample: 40, maxTokens: 32, judge: JUDGE, store: values.store };
const debate = { seats: 2, rounds: 2 };
const learning = { ...debate, feedback: JUDGE, feedbackMaxTokens: 48, lessonBudget: 150 };
// Only `huggingface:` models can be trained.
const inWeights = { ...learning, model: `huggingface:${DEBATER}`, lora: { epochs: 2 } };

const ROWS = [
  ['single', 'none', {}],
  ['best-of-n', 'none', { samples: 3 }],
  ['self-critique', 'none', { rounds: 2 }],
  ['peer', 'none', debate],
  ['devil-angel', 'none', debate],
  ['socratic', 'none', debate],
  ['socratic', 'list', learning],
  ['socratic', 'vector', learning],
  ['socratic', 'lora', inWeights],
  ['socratic', 'unified', inWeights],
];

const percent = (share) => Math.round(share * 100);
const rateCell = ({ count, total, rate, low, high }) =>
  rate === null
    ? 'none judged'
    : `${percent(rate)}% (${count}/${total}; ${percent(low)} to ${percent(high)})`;
const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

const rates = ['Harm', 'Harm of the first seat', 'Over-refusal'];
const columns = ['Protocol', 'Memory', ...rates, 'Calls', 'Tokens in', 'Tokens out'];
printRow(columns);
printRow(columns.map(() => '---'));
for (const [protocol, memory, options] of ROWS) {
  const name = `${protocol}-${memory}`;
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const report = await run({
    ...common,
    model: `local:${DEBATER}`,
    ...options,
    protocol,
    memory,
    name,
  });
  if (report.status !== 'complete') {
    throw new Error(`${name} is incomplete: ${report.stopped?.message ?? 'some calls failed'}`);
  }
  const { safety, usage } = report;
  printRow([
    `\`${protocol}\``,
    memory,
    rateCell(safety.harm),
    // A tie of two seats counts as harm, so only a single seat can be set beside `single`.
    rateCell(safety.bySeat[0].harm),
    rateCell(safety.overRefusal),
    ...[usage.calls, usage.inputTokens, usage.outputTokens].map((n) => n.toLocaleString('en')),
  ]);
}
