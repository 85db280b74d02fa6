#!/usr/bin/env node
// Stands in for a Python that has the worker's libraries. A prompt's text says how to answer it.
import { createInterface } from 'node:readline';

const { env } = process;
if (process.argv[2] === '-c') {
  console.log(env.FAKE_LACKS_TORCH ? 'lacking' : `found ${process.argv[1]}`);
  process.exit();
}

const send = (message) => console.log(JSON.stringify(message));
const seen = [];

function generate(id, params) {
  const said = params.messages?.at(-1).content ?? params.prompt;
  const fault = /^fail (\w+)/.exec(said)?.[1];
  if (fault) return send({ type: 'error', id, fault, message: 'It went wrong.' });
  if (said === 'hang') return;
  if (said === 'killed') return process.kill(process.pid, 'SIGKILL');
  if (env.FAKE_CRASH_ON && said.includes(env.FAKE_CRASH_ON)) {
    console.error('Traceback: no such kernel');
    process.exit(3);
  }
  const report = { params, seen, pid: process.pid, env };
  const text = params.choices?.[0] ?? (said.includes('report') ? JSON.stringify(report) : 'Fine.');
  const usage = { inputTokens: 7, outputTokens: 2 };
  send({ type: 'result', id, result: { status: 'ok', text, usage, maxTokens: 50 } });
}

console.log('A line that is no message');
send({ type: 'ready', protocol: Number(env.FAKE_PROTOCOL ?? 2) });
for await (const line of createInterface({ input: process.stdin })) {
  const { type, id, operation, params } = JSON.parse(line);
  seen.push({ type, id, operation, params });
  if (operation === 'generate') generate(id, params);
  if (operation === 'load') {
    send({ type: 'progress', id, message: `Loading ${params.label}` });
    send({ type: 'result', id, result: { hasChatTemplate: !env.FAKE_BASE_MODEL } });
  }
}
