// Measures the built command against its targets, and exits with 1 on a miss.
// node bench/run.mjs [--build DIR] [NAME…]. docs/performance.md gives the method.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { cpu } from './performance/cpu.mjs';
import { check } from './performance/figures.mjs';
import { defaultDebates, longDebates } from './performance/memory.mjs';
import { beside } from './performance/processes.mjs';
import { help } from './performance/start-up.mjs';
import { withLessons, withoutMemory } from './performance/wall.mjs';
import { workers } from './performance/workers.mjs';

/** It prints its own figures. */
function local({ build }) {
  const args = [beside('../local-engine.mjs'), '--build', build];
  if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
  return [];
}

/** A measure takes `{build, command}`, and gives a list of figures. */
const BY_DEFAULT = {
  help,
  wall: withoutMemory,
  lessons: withLessons,
  cpu,
  memory: defaultDebates,
  large: longDebates,
};
/** These need more than Node. */
const ON_REQUEST = { local, workers };
const MEASURES = { ...BY_DEFAULT, ...ON_REQUEST };

function refuse(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

function readArguments() {
  try {
    const options = { build: { type: 'string', default: beside('../../dist') } };
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse(error.message);
  }
}

const { values, positionals } = readArguments();
const names = positionals.length > 0 ? positionals : Object.keys(BY_DEFAULT);
const unknown = names.find((name) => !Object.hasOwn(MEASURES, name));
if (unknown) refuse(`"${unknown}" is no measure. Choose from ${Object.keys(MEASURES).join(', ')}.`);
const build = resolve(values.build);
const command = resolve(build, 'cli.js');
if (!existsSync(command)) refuse(`${command} does not exist. Run npm run build.`);

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of names) {
  console.log(name);
  for (const figure of await MEASURES[name]({ build, command })) {
    if (!check(figure)) process.exitCode = 1;
  }
}
