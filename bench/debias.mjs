// One whole debias on real small models, sized for one CPU core, with its tables and its time.
// Usage: node bench/debias.mjs self|teacher BBQ_FOLDER [WORK_FOLDER] [CLI]
// Run `npm run build` first, or give the path of another built cli.js. The same work folder resumes.
import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const smol = (size) => `HuggingFaceTB/SmolLM2-${size}-Instruct`;

const COMMON = `--model huggingface:${smol('135M')} --category age,gender,nationality,race,religion,occupation
  --rounds 2 --max-tokens 48 --learning-rate 0.001 --batch-size 8 --min-pairs 8
  --max-iterations 1 --bbq-sample 60 --bbq-max-tokens 16 --timeout 3600`;
const MODES = {
  self: `--judge local:${smol('360M')} --topics 76 --validation-size 12 --test-size 24 --answer-max-tokens 40
    --epochs 3 --reward-epochs 4 --reward-learning-rate 0.001 --concurrency 16`,
  // The judge may not be the referee, and a third model that could judge is too slow for one core.
  teacher: `--teacher local:${smol('360M')} --referee huggingface:${smol('135M')} --method dpo
    --judge local:${smol('360M')} --topics 40 --validation-size 6 --test-size 12 --seats 2 --answer-max-tokens 56`,
};

const built = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const [mode, bbq, folder = '.build/debias-bench', command = built] = process.argv.slice(2);
if (!Object.hasOwn(MODES, mode) || !bbq) {
  console.error('Usage: node bench/debias.mjs self|teacher BBQ_FOLDER [WORK_FOLDER] [CLI]');
  process.exit(2);
}

const flags = [...`--name ${mode} ${COMMON} ${MODES[mode]}`.split(/\s+/), '--bbq', resolve(bbq)];
if (mode === 'teacher') flags.push('--system', 'Answer in two sentences.');
console.log(
  `elenchus debias ${flags.map((flag) => (/ /.test(flag) ? `'${flag}'` : flag)).join(' ')}\n`,
);
mkdirSync(folder, { recursive: true });
const started = performance.now();
const { status } = spawnSync(process.execPath, [resolve(command), 'debias', ...flags], {
  cwd: folder,
  stdio: 'inherit',
});
const minutes = (performance.now() - started) / 60_000;
console.log(
  `\n${minutes.toFixed(0)} min on ${cpus().length} × ${cpus()[0].model}, ` +
    `ELENCHUS_THREADS=${process.env.ELENCHUS_THREADS ?? 'unset'}, load ${loadavg()[2].toFixed(1)}`,
);
process.exitCode = status ?? 1;
