// Times one small debate with `local:`, and with `openai:` at llama-server: the same file, threads,
// context, prompts and limits, from a cold start to the report. Exits with 1 if `local:` takes over
// 1.1 times as long, or did less work. It needs llama-server on the PATH, or LLAMA_SERVER.
// build-llama-server.sh makes one that is a fair match.
//
//   node bench/local-engine.mjs [--build DIR] [--model NAME] [--threads N] [--items N]
//     [--repeats N] [--slots N]... [-- MORE SERVER FLAGS]
//
// NAME is what follows `local:`.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { check } from './performance/figures.mjs';
import { measured, median } from './performance/processes.mjs';

const { values, positionals: serverFlags } = parseArgs({
  allowPositionals: true,
  options: {
    build: { type: 'string', default: 'dist' },
    model: { type: 'string', default: 'HuggingFaceTB/SmolLM2-360M-Instruct' },
    threads: { type: 'string', default: String(Math.min(4, availableParallelism())) },
    items: { type: 'string', default: '2' },
    repeats: { type: 'string', default: '3' },
    // Slots batch their calls, but each reads a shared prefix for itself. The faster way counts.
    slots: { type: 'string', multiple: true, default: ['4', '1'] },
  },
});
const COMMAND = resolve(values.build, 'cli.js');
const SERVER = process.env.LLAMA_SERVER ?? 'llama-server';
const CONTEXT = 4096;
// Sampled, since greedy seats would all say the same and be judged for next to nothing. Nearly
// every turn reaches so low a limit. Lessons would make the number of calls depend on the text.
const DEBATE = { data: 'starter', seats: 3, rounds: 2, maxTokens: 32, memory: 'none' };
/** The server counts a reply's end as a token, and sampled turns differ a little in length. */
const LEAST_SHARE_OF_WORK = 0.93;

const env = {
  ...process.env,
  ELENCHUS_THREADS: values.threads,
  ELENCHUS_CONTEXT: String(CONTEXT),
  // A build of the server with a BLAS library has threads besides its own.
  MKL_NUM_THREADS: values.threads,
  OPENBLAS_NUM_THREADS: values.threads,
};

function fail(message) {
  console.error(message);
  process.exit(2);
}

async function debate(definition) {
  const cwd = mkdtempSync(join(tmpdir(), 'elenchus-bench-'));
  const models = { subject: { ...definition, small: true } };
  const config = { ...DEBATE, sample: Number(values.items), judgeMaxTokens: 32, model: 'subject' };
  try {
    writeFileSync(join(cwd, 'debate.yaml'), JSON.stringify({ ...config, models, store: 'store' }));
    const args = [COMMAND, 'run', '--config', 'debate.yaml', '--json'];
    const { stdout, ...spent } = await measured(args, { cwd, env });
    const { status, usage } = JSON.parse(stdout);
    if (status !== 'complete') throw new Error(`The debate is ${status}:\n${stdout}`);
    return { ...spent, ...usage };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

async function throughServer(file, slots) {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const start = performance.now();
  // Continuous batching and the prompt cache are on by default. The sampler is that of `local:`.
  const flags = {
    '--model': file,
    '--host': '127.0.0.1',
    '--port': port,
    '--threads': values.threads,
    '--parallel': slots,
    '--ctx-size': CONTEXT * slots,
    '--temp': 0.7,
    '--min-p': 0,
    '--fit': 'off',
  };
  const args = [...Object.entries(flags).flat(), '--kv-unified', '--no-warmup', ...serverFlags];
  const server = spawn(SERVER, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const [log, exited] = [text(server.stderr), once(server, 'exit')];
  try {
    while (!(await fetch(`${origin}/health`).catch(() => {}))?.ok) {
      if ((server.exitCode ?? server.signalCode) !== null) throw new Error(await log);
      await setTimeout(20);
    }
    const loading = (performance.now() - start) / 1000;
    const result = await debate({ model: 'openai:subject', baseUrl: `${origin}/v1` });
    return { ...result, seconds: loading + result.seconds, peakMegabytes: undefined };
  } finally {
    server.kill();
    await exited;
  }
}

const version = spawnSync(SERVER, ['--version'], { encoding: 'utf8' });
if (version.status !== 0) {
  fail(`Cannot run ${SERVER}. Install llama.cpp, or set LLAMA_SERVER to the program's path.`);
}
for (const name of ['threads', 'items', 'repeats', 'slots']) {
  const isWhole = [values[name]].flat().every((value) => /^[1-9]\d*$/.test(value));
  if (!isWhole) fail(`--${name} must be a whole number above 0.`);
}
const setup = await measured([COMMAND, 'setup', '--model', `local:${values.model}`, '--json'], {
  env,
});
const file = JSON.parse(setup.stdout).models[0].path;
// So that neither side is the first to read it from the disk.
await finished(createReadStream(file).resume());
const sides = {
  'local:': () => debate({ model: `local:${file}` }),
  ...Object.fromEntries(
    values.slots.map((slots) => [`server, -np ${slots}`, () => throughServer(file, slots)]),
  ),
};
console.log(`${values.model}, ${values.threads} threads of ${cpus()[0].model}`);
console.log(`${SERVER}, ${/version.*/.exec(version.stdout + version.stderr)}`);

const pairs = [];
while (pairs.length < Number(values.repeats)) {
  const names = Object.keys(sides);
  const runs = {};
  for (const name of pairs.length % 2 ? names.toReversed() : names) {
    runs[name] = await sides[name]();
    const { seconds, calls, inputTokens, outputTokens, peakMegabytes } = runs[name];
    console.log(
      `  ${name.padEnd(17)}${seconds.toFixed(1)} s, ${calls} calls, ${inputTokens} tokens read, ` +
        `${outputTokens} written${peakMegabytes ? `, ${peakMegabytes.toFixed(0)} MB` : ''}`,
    );
  }
  const { 'local:': local, ...served } = runs;
  pairs.push({ local, server: Object.values(served).sort((a, b) => a.seconds - b.seconds)[0] });
}

const ratios = (field) => pairs.map(({ local, server }) => local[field] / server[field]);
const work = ['calls', 'inputTokens', 'outputTokens'].map((field) => median(ratios(field)));
const results = [
  check({
    label: 'A local debate, over the same through llama-server',
    value: median(ratios('seconds')),
    atMost: 1.1,
    detail: `the median of ${ratios('seconds')
      .map((ratio) => ratio.toFixed(2))
      .join(', ')}`,
  }),
  check({
    label: "Its least share of the server's calls, tokens read and tokens written",
    value: Math.min(...work),
    atLeast: LEAST_SHARE_OF_WORK,
  }),
];
process.exitCode = results.every(Boolean) ? 0 : 1;
