import { bareLoop, debates } from './contenders.mjs';
import { withEndpoint } from './endpoint.mjs';
import { median, withPrompts } from './processes.mjs';

const DEBATES = 1000;
const CONCURRENCY = 64;
const REPEATS = 3;

const perCall = (runs) => median(runs.map(({ cpuSeconds, calls }) => (cpuSeconds * 1000) / calls));

export const cpu = ({ command }) =>
  withEndpoint({}, async (endpoint) => {
    const [runs, loops] = [[], []];
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      const run = await withPrompts(DEBATES, (folder) =>
        debates({ command, endpoint, folder }, `--memory none --concurrency ${CONCURRENCY}`),
      );
      runs.push(run);
      loops.push(await bareLoop(endpoint, run, CONCURRENCY));
    }
    const [ours, bare] = [perCall(runs), perCall(loops)];
    return [
      {
        label: "CPU a call at 0 ms, over the bare loop's",
        value: ours / bare,
        atMost: 4,
        detail: `${ours.toFixed(2)} ms against ${bare.toFixed(2)} ms, over ${runs[0].calls} calls`,
      },
    ];
  });
