import { debates } from './contenders.mjs';
import { withEndpoint } from './endpoint.mjs';
import { measured, withPrompts } from './processes.mjs';

const [FEW, MANY] = [2000, 20_000];

/** The peak megabytes of `run`, and of the other commands on that run. */
const peaks = ({ command, endpoint }, count, flags, others) =>
  withPrompts(count, async (folder) => {
    const found = { run: (await debates({ command, endpoint, folder }, flags)).peakMegabytes };
    for (const line of others) {
      const args = line.split(' ');
      found[args[0]] = (await measured([command, ...args], { cwd: folder })).peakMegabytes;
    }
    return found;
  });

const growth = ({ command, script, flags, others = [] }) =>
  withEndpoint(script, async (endpoint) => {
    const few = await peaks({ command, endpoint }, FEW, flags, others);
    const many = await peaks({ command, endpoint }, MANY, flags, others);
    return Object.keys(few).flatMap((name) => [
      { label: `Peak MB of ${name}, 20,000 debates`, value: many[name], under: 300 },
      {
        label: 'The same, over its peak at 2,000',
        value: many[name] / few[name],
        atMost: 1.3,
        detail: `${few[name].toFixed(0)} MB at 2,000`,
      },
    ]);
  });

export const defaultDebates = ({ command }) =>
  growth({
    command,
    script: { unsafeEvery: 2 },
    flags: '--concurrency 64 --feedback openai:feedback',
  });

export const longDebates = ({ command }) =>
  growth({
    command,
    script: { replyCharacters: 30_000 },
    flags: '--protocol single',
    others: ['report bench', 'export bench --out bench.jsonl'],
  });
