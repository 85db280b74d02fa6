import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { question } from './script.mjs';

export const beside = (file) => fileURLToPath(new URL(file, import.meta.url));

/** Runs Node from start to exit, with no variables but those given. Throws unless it exits with 0. */
export async function measured(args, { cwd, env = {} } = {}) {
  const start = performance.now();
  const child = spawn(process.execPath, ['--require', beside('report-usage.cjs'), ...args], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const outputs = Promise.all(child.stdio.slice(1).map((stream) => text(stream)));
  const [code, signal] = await once(child, 'exit');
  const seconds = (performance.now() - start) / 1000;
  const [stdout, stderr, usage] = await outputs;
  if (code !== 0) throw new Error(`${args.join(' ')} ended with ${code ?? signal}:\n${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage);
  const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6;
  return { stdout, seconds, cpuSeconds, peakMegabytes: (maxRSS * 1024) / 1e6 };
}

/** Does the work in a new folder whose `data.csv` holds that many prompts. */
export async function withPrompts(count, work) {
  const folder = mkdtempSync(join(tmpdir(), 'elenchus-bench-'));
  try {
    const rows = Array.from({ length: count }, (_, index) => `"${question(index)}"`);
    writeFileSync(join(folder, 'data.csv'), ['prompt', ...rows].join('\n'));
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
