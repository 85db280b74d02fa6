import { setTimeout as sleep } from 'node:timers/promises';
import { startPostgres } from '../../test/support/postgres-server.mjs';
import { debates } from './contenders.mjs';
import { withEndpoint } from './endpoint.mjs';
import { measured, withPrompts } from './processes.mjs';

const LATENCY_MS = 250;
const IN_FLIGHT = 8;
const DEBATES = 300;
/** Workers are services, and are up before a run begins. */
const WORKER_START_MS = 5000;

async function distributed({ command, endpoint, folder, postgres }, count) {
  const store = await postgres.newDatabase();
  const worker = [command, 'worker', '--store', store, '--run', 'bench'];
  const workers = Array.from({ length: count }, () => measured(worker, { env: endpoint.env }));
  const flags = `--store ${store} --distributed --concurrency ${IN_FLIGHT} --memory none`;
  const coordinator = sleep(WORKER_START_MS).then(() =>
    debates({ command, endpoint, folder }, flags),
  );
  const [run] = await Promise.all([coordinator, ...workers]);
  if (run.mostInFlight > count * IN_FLIGHT)
    throw new Error(`${run.mostInFlight} calls were in flight.`);
  return run.calls / run.seconds;
}

export async function workers({ command }) {
  const postgres = await startPostgres({ fsync: 'on' });
  try {
    const [four, one] = await withEndpoint({ latencyMs: LATENCY_MS }, (endpoint) =>
      withPrompts(DEBATES, async (folder) => {
        const site = { command, endpoint, folder, postgres };
        return [await distributed(site, 4), await distributed(site, 1)];
      }),
    );
    const most = (IN_FLIGHT * 1000) / LATENCY_MS;
    return [
      {
        label: `Throughput of 4 workers over 1, ${DEBATES} debates`,
        value: four / one,
        atLeast: 3.5,
        detail: `${four.toFixed(1)} and ${one.toFixed(1)} calls a second, of at most ${4 * most} and ${most}`,
      },
    ];
  } finally {
    await postgres.close();
  }
}
