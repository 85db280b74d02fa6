import { execFileSync } from 'node:child_process';
import { median } from './processes.mjs';

const REPEATS = 21;

function milliseconds(args) {
  const start = performance.now();
  execFileSync(process.execPath, args, { env: {} });
  return performance.now() - start;
}

export function help({ command }) {
  const pairs = Array.from({ length: REPEATS }, () => ({
    ours: milliseconds([command, '--help']),
    bare: milliseconds(['-e', '0']),
  }));
  const ours = median(pairs.map((pair) => pair.ours));
  const bare = median(pairs.map((pair) => pair.bare));
  return [
    {
      label: '--help, over node -e 0',
      value: ours / bare,
      atMost: 3,
      detail: `${ours.toFixed(0)} ms against ${bare.toFixed(0)} ms`,
    },
  ];
}
