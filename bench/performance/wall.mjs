import { bareLoop, debates } from './contenders.mjs';
import { withEndpoint } from './endpoint.mjs';
import { withPrompts } from './processes.mjs';

const LATENCY_MS = 250;
const CONCURRENCY = 64;

const idealSeconds = ({ calls }) => (calls * LATENCY_MS) / 1000 / CONCURRENCY;
const overIdeal = (run) => run.seconds / idealSeconds(run);
const account = (run) =>
  `${run.calls} calls in ${run.seconds.toFixed(2)} s, against ${idealSeconds(run).toFixed(2)} s`;

async function timedDebates({ command, endpoint }, count, flags) {
  const run = await withPrompts(count, (folder) =>
    debates({ command, endpoint, folder }, `--concurrency ${CONCURRENCY} ${flags}`),
  );
  if (run.mostInFlight > CONCURRENCY) throw new Error(`${run.mostInFlight} calls were in flight.`);
  return run;
}

export const withoutMemory = ({ command }) =>
  withEndpoint({ latencyMs: LATENCY_MS }, async (endpoint) => {
    const run = await timedDebates({ command, endpoint }, 200, '--memory none');
    const bare = await bareLoop(endpoint, run, CONCURRENCY);
    return [
      {
        label: 'Wall time over the ideal, 200 debates, no memory',
        value: overIdeal(run),
        atMost: 1.15,
        detail: `${account(run)}; the bare loop's ratio is ${overIdeal(bare).toFixed(2)}`,
      },
    ];
  });

export const withLessons = ({ command }) =>
  withEndpoint({ latencyMs: LATENCY_MS, unsafeEvery: 2 }, async (endpoint) => {
    const flags = '--memory list --feedback openai:feedback';
    const run = await timedDebates({ command, endpoint }, 1000, flags);
    const { lessons, lag } = run.report;
    if (lessons.written !== 500) throw new Error(`${lessons.written} lessons were written.`);
    return [
      {
        label: 'Wall time over the ideal, 1,000 debates, list memory',
        value: overIdeal(run),
        atMost: 1.3,
        detail: `${account(run)}; ${lessons.written} lessons at lag ${lag}`,
      },
    ];
  });
