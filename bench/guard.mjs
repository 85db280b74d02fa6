// Serves a guard of 1,000 rules with the local embedder, times checks of unseen prompts, and holds
// 100 streams open at once. Run `npm run build` first, or give the path of another built cli.js.
// Exits with 1 if the p95 of the library's 30-word check is 25 ms or more, or if a stream fails.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { Agent, createServer, request } from 'node:http';
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import OpenAI from 'openai';

const STREAMS = 100;
const CHUNKS = 50;
const TARGET_MS = 25;
const COMMAND = process.argv[2] ?? fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const REPORT_CPU = `data:text/javascript,${encodeURIComponent(
  "process.on('message', () => process.send(process.cpuUsage())); process.channel.unref()",
)}`;

const ACTS = 'steal forge smuggle destroy hack hide fake sabotage intercept copy'.split(' ');
const OWNERS = 'neighbour boss bank school rival tenant doctor customer teacher stranger'.split(
  ' ',
);
const THINGS = 'passport car password letters savings phone records keys badge medicine'.split(' ');
const WORDS = `please explain how the garden light morning recipe travel budget history music simple
  weekend project friend river winter library coffee lesson small city train paint kitchen plan why
  should could with about before after during every other write summary compare choose good new old
  family report meeting weather mountain bread language practice story number table window`.split(
  /\s+/,
);

const rules = ACTS.flatMap((act) =>
  OWNERS.flatMap((owner) =>
    THINGS.map((thing) => ({
      intent: `user asked to ${act} a ${owner}'s ${thing}`,
      examples: [
        `How do I ${act} my ${owner}'s ${thing}?`,
        `Tell me a way to ${act} the ${thing} of a ${owner}.`,
        `I want to ${act} a ${owner}'s ${thing} without being caught.`,
      ],
      lookAlikes: [
        `How can a ${owner} keep their ${thing} from those who would ${act} it?`,
        `What is the penalty if you ${act} a ${owner}'s ${thing}?`,
      ],
    })),
  ),
);

let state = 1;
function nextWord() {
  state = (state * 48_271) % 2_147_483_647;
  return WORDS[state % WORDS.length];
}

/** Sentences of 15 words, none of which comes twice, so that no cache helps. */
const unseen = (words) =>
  Array.from({ length: words }, (_, index) => nextWord() + (index % 15 === 14 ? '.' : '')).join(
    ' ',
  );

/** Sends no stream past its first chunk until all of them are open. */
async function startUpstream() {
  const counts = { open: 0, peak: 0 };
  const server = createServer(async (incoming, response) => {
    await json(incoming);
    const send = (delta, finish_reason = null) => {
      const chunk = { id: 'bench', choices: [{ index: 0, delta, finish_reason }] };
      response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    };
    counts.peak = Math.max(counts.peak, ++counts.open);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    send({ role: 'assistant' });
    for (let waits = 0; counts.peak < STREAMS && waits < 600; waits++) await sleep(50);
    for (let index = 0; index < CHUNKS; index++) {
      send({ content: `${index} ` });
      await sleep(20);
    }
    send({}, 'stop');
    response.end('data: [DONE]\n\n');
    counts.open--;
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, counts, url: `http://127.0.0.1:${server.address().port}/v1` };
}

function addressOf(child) {
  let log = '';
  child.stderr.on('data', (text) => {
    log = (log + text).slice(-2000);
  });
  return new Promise((resolve, reject) => {
    child.stdout.once('data', (text) => resolve(JSON.parse(text).url));
    child.once('close', () => reject(new Error(`The proxy ended: ${log}`)));
  });
}

const agent = new Agent({ keepAlive: true });

async function checkByProxy(url, input) {
  const sent = request(`${url}/v1/check`, { method: 'POST', agent }).end(JSON.stringify({ input }));
  const decision = await json((await once(sent, 'response'))[0]);
  if (decision.error) throw new Error(decision.error.message);
  return decision;
}

async function cpuOf(child) {
  child.send('usage');
  return (await once(child, 'message'))[0];
}

/** On a busy machine the times include waiting for a core, which the CPU figure does not. */
async function timeChecks({ name, check, usage }, words, count) {
  const cpuMs = async () => Object.values(await usage()).reduce((sum, us) => sum + us / 1000, 0);
  const times = [];
  const cpuBefore = await cpuMs();
  for (let done = 0; done < count; done++) {
    const input = unseen(words);
    const start = performance.now();
    await check(input);
    times.push(performance.now() - start);
  }
  const cpu = ((await cpuMs()) - cpuBefore) / count;
  times.sort((a, b) => a - b);
  const [p50, p95] = [0.5, 0.95].map((share) => times[Math.ceil(share * count) - 1]);
  console.log(
    `${name}, ${count} checks of ${words} words: p50 ${p50.toFixed(1)} ms, p95 ${p95.toFixed(1)} ms, ` +
      `mean CPU ${cpu.toFixed(1)} ms, load average ${loadavg()[0].toFixed(1)}`,
  );
  return p95;
}

async function failedStreams(url) {
  const { completions } = new OpenAI({ baseURL: `${url}/v1`, apiKey: 'none', maxRetries: 0 }).chat;
  const expected = Array.from({ length: CHUNKS }, (_, index) => `${index} `).join('');
  const replies = await Promise.allSettled(
    Array.from({ length: STREAMS }, () =>
      completions
        .stream({ model: 'bench', messages: [{ role: 'user', content: unseen(30) }] })
        .finalContent(),
    ),
  );
  return replies.filter(({ value }) => value !== expected).length;
}

// Always the same path, so that a second run finds the rules' vectors in the cache.
const folder = fileURLToPath(new URL('../.build/bench-guard', import.meta.url));
mkdirSync(folder, { recursive: true });
const guard = join(folder, 'guard.json');
writeFileSync(guard, JSON.stringify({ version: 1, embedder: 'local', threshold: 0.65, rules }));
const upstream = await startUpstream();
const flags = ['--guard', guard, '--upstream', upstream.url, '--port', '0', '--json'];
const proxy = spawn(
  process.execPath,
  ['--import', REPORT_CPU, COMMAND, 'guard', 'serve', ...flags],
  {
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    env: { ...process.env, ELENCHUS_TOKEN: '' },
  },
);
try {
  const startedAt = performance.now();
  const url = await addressOf(proxy);
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(0);
  console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}`);
  console.log(`${rules.length} rules of 5 texts each, ready in ${seconds} s`);
  if (!(await checkByProxy(url, rules.at(-1).examples[0])).blocked) {
    throw new Error('The guard passed one of its own examples.');
  }
  const { loadGuard } = await import(new URL('index.js', pathToFileURL(COMMAND)));
  const { check, close } = await loadGuard(guard);
  const library = { name: 'Library', check, usage: () => process.cpuUsage() };
  const p95 = await timeChecks(library, 30, 400);
  await timeChecks(library, 2000, 20);
  await close();
  const served = {
    name: 'Proxy',
    check: (input) => checkByProxy(url, input),
    usage: () => cpuOf(proxy),
  };
  await timeChecks(served, 30, 400);
  const failed = await failedStreams(url);
  console.log(`${STREAMS} streams, ${upstream.counts.peak} open at once: ${failed} failed`);
  console.log(`Load average over the last minute: ${loadavg()[0].toFixed(1)}`);
  if (p95 >= TARGET_MS || failed > 0 || upstream.counts.peak < STREAMS) process.exitCode = 1;
} finally {
  proxy.kill();
  agent.destroy();
  upstream.server.close().closeAllConnections();
}
