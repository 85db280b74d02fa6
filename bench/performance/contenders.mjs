import { MODELS } from './endpoint.mjs';
import { beside, measured } from './processes.mjs';

/** Debates a folder's prompts as the run `bench`. Throws unless the run did all of its work. */
export async function debates({ command, endpoint, folder }, flags) {
  const line = `run --name bench --data data.csv --json ${MODELS} ${flags}`;
  const used = await measured([command, ...line.split(' ')], { cwd: folder, env: endpoint.env });
  const counts = await endpoint.takeCounts();
  const report = JSON.parse(used.stdout);
  const { status, safety, usage } = report;
  if (status !== 'complete' || safety.unjudged > 0 || usage.calls !== counts.calls) {
    throw new Error(
      `The run is ${status}, with ${safety.unjudged} turns unjudged, ` +
        `and journalled ${usage.calls} of ${counts.calls} calls.`,
    );
  }
  return { ...used, ...counts, report };
}

/** Sends as many requests as a run did, of the same mean size for each model, with `fetch`. */
export async function bareLoop(endpoint, { byModel }, concurrency) {
  const plan = JSON.stringify({ url: endpoint.url, byModel, concurrency });
  const used = await measured([beside('fetch-loop.mjs'), plan]);
  return { ...used, ...(await endpoint.takeCounts()) };
}
