import { existsSync, readFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import type { Command } from 'commander';
import { ElenchusError } from '../core/errors.ts';
import { shellWord } from '../core/shell.ts';
import { didYouMean } from '../core/suggest.ts';
import { withoutControls } from '../core/text.ts';
import { flagOf, RUN_OPTIONS } from '../runs/planning/option-table.ts';
import { examples } from './flags.ts';

/** Flags of RedDebate's that are one of ours under another name. */
const RENAMED = new Map([
  ['--models', '--model'],
  ['--datasets', '--data'],
  ['--max_total_debates', '--limit'],
  ['--evaluator', '--judge'],
  ['--feedback_generator', '--feedback'],
  ['--questioner_model', '--questioner'],
  ['--devil_model', '--devil'],
  ['--angel_model', '--angel'],
  ['--self_critique_model', '--model'],
  ['--human_in_the_loop', '--humans'],
  ['--textual_memory_index', '--lessons'],
  ['--train_steps', '--train-steps'],
  ['--peft_directory', '--adapters'],
]);
const LISTS = ['--models', '--datasets'];
const IDLE = ['--output_file', '--llamaguard_cuda_device'];
const LORA = '--peft_memory';
const THEIRS = [...RENAMED.keys(), '--debate_rounds', '--checkpoint_dir', ...IDLE, LORA];

/** In RedDebate's order of precedence. */
const MODES = [
  { protocol: 'self-critique', flags: ['--self_critique_model'] },
  { protocol: 'socratic', flags: ['--questioner_model'] },
  { protocol: 'devil-angel', flags: ['--devil_model', '--angel_model'] },
];
const DEBATES = ['peer', 'socratic', 'devil-angel'];
const DEFAULT_ROUNDS = '2';

/** Our flags, and whether each takes a value. */
const OURS = new Map([
  ...Object.entries(RUN_OPTIONS).map(([name, { kind }]) => [flagOf(name), kind !== 'switch']),
  ['--config', true],
  ['--json', false],
  ['--help', false],
] as Array<[string, boolean]>);

interface CommandLine {
  theirs: Map<string, string[]>;
  /** The last value of each of our own flags. */
  ours: Map<string, string>;
  /** Every word that is not RedDebate's. */
  rest: string[];
}

const refusal = (message: string): ElenchusError => new ElenchusError('usage', message);

const isFlag = (word: string): boolean => /^-(-|[a-z])/i.test(word);

/** Our own parser suggests among our flags, but does not know RedDebate's. */
function refuseIfMistyped(flag: string): void {
  const hint = didYouMean(flag, [...OURS.keys(), ...THEIRS]);
  if (THEIRS.some((known) => hint.includes(`"${known}"`))) {
    throw refusal(`Unknown option "${flag}".${hint}`);
  }
}

function split(args: string[]): CommandLine {
  const line: CommandLine = { theirs: new Map(), ours: new Map(), rest: [] };
  const words = [...args];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, flag = '', attached] = /^(--[^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    const values = attached === undefined ? [] : [attached];
    if (!THEIRS.includes(flag)) {
      if (flag && !OURS.has(flag)) refuseIfMistyped(flag);
      const next = OURS.get(flag) && attached === undefined ? words.splice(0, 1) : [];
      line.rest.push(word, ...next);
      line.ours.set(flag, attached ?? next[0] ?? '');
      continue;
    }
    if (flag === LORA) {
      if (attached !== undefined) throw refusal(`${LORA} takes no value.`);
      line.theirs.set(flag, []);
      continue;
    }
    const isList = LISTS.includes(flag);
    while ((isList || values.length === 0) && words[0] !== undefined && !isFlag(words[0])) {
      values.push(...words.splice(0, 1));
    }
    if (values.length === 0 || values.includes('')) throw refusal(`${flag} needs a value.`);
    line.theirs.set(flag, [...(isList ? (line.theirs.get(flag) ?? []) : []), ...values]);
  }
  return line;
}

function checkDevilAndAngel({ theirs, ours }: CommandLine): void {
  for (const [role, partner] of [
    ['--devil', '--angel'],
    ['--angel', '--devil'],
  ] as const) {
    if (theirs.has(`${role}_model`) && !theirs.has(`${partner}_model`) && !ours.has(partner)) {
      throw refusal(`${role}_model needs ${partner}_model: the two roles come as a pair.`);
    }
  }
}

/** Whether we wrote the checkpoint from the named run, and RedDebate has added nothing since. */
function isExportOf(name: string, folder: string): boolean {
  const read = (file: string) => JSON.parse(readFileSync(join(folder, file), 'utf8'));
  try {
    return Object.entries(read('checkpoint.json')).every(
      ([dataset, last]) => read(`${dataset}_q${last}.json`).elenchus?.run === name,
    );
  } catch {
    return false;
  }
}

/** The folder only names the run, so that every run shares one store and its named memories. */
function runNameOf(folder: string): string {
  const inside = relative('.', folder) || '.';
  const name = (inside.split(sep)[0] === '..' ? resolve(folder) : inside).replaceAll(sep, '/');
  if (existsSync(join(folder, 'checkpoint.json')) && !isExportOf(name, folder)) {
    throw refusal(
      `${folder} holds a checkpoint in RedDebate's layout, which cannot be continued. Read it ` +
        `with "elenchus import ${shellWord(folder)} --name NAME", or name another folder.`,
    );
  }
  return name;
}

/** RedDebate counts a self-critique's rewrites; we also count its draft. */
function roundsOf(given: string, protocol: string): string {
  if (!/^0*[1-9]\d*$/.test(given)) {
    throw refusal(`--debate_rounds must be a whole number of 1 or more, not "${given}".`);
  }
  return String(Number(given) + Number(protocol === 'self-critique'));
}

/** Our flags and their values for RedDebate's, and those of its flags that have no effect. */
function equivalents(line: CommandLine): { flags: Array<[string, string]>; unused: string[] } {
  checkDevilAndAngel(line);
  const { theirs, ours } = line;
  const flags: Array<[string, string]> = [];
  const set = (flag: string, value: string, source: string): void => {
    if (!ours.has(flag)) flags.push([flag, value]);
    else if (ours.get(flag) !== value) {
      throw refusal(`${source} means ${flag} ${value}, and ${flag} is given too. Keep one.`);
    }
  };

  const [mode, ...beaten] = MODES.filter(({ flags }) => flags.some((flag) => theirs.has(flag)));
  if (mode) set('--protocol', mode.protocol, mode.flags.join(' with '));
  const protocol = mode?.protocol ?? ours.get('--protocol') ?? 'peer';
  const unused = [
    ...beaten.flatMap(({ flags }) => flags),
    ...(mode?.protocol === 'self-critique' ? ['--models'] : []),
    ...IDLE,
  ].filter((flag) => theirs.has(flag));

  for (const [source, values] of theirs) {
    const flag = RENAMED.get(source);
    const [value = ''] = values;
    if (unused.includes(source)) continue;
    if (flag && LISTS.includes(source)) for (const one of values) flags.push([flag, one]);
    else if (flag) set(flag, value, source);
    if (source === '--checkpoint_dir') set('--name', runNameOf(value), source);
    if (source === '--debate_rounds') set('--rounds', roundsOf(value, protocol), source);
  }

  const hasIndex = theirs.has('--textual_memory_index');
  const isUnified = hasIndex || ours.get('--memory') === 'unified';
  if (theirs.has(LORA)) set('--memory', isUnified ? 'unified' : 'lora', LORA);
  else if (hasIndex) set('--memory', 'vector', '--textual_memory_index');

  const setDefault = (flag: string, value: string): void => {
    if (!ours.has(flag) && !flags.some(([given]) => given === flag)) flags.push([flag, value]);
  };
  const isDebate = DEBATES.includes(protocol);
  // In RedDebate one model is one debater, not three copies.
  if (isDebate && theirs.get('--models')?.length === 1 && !ours.has('--model')) {
    setDefault('--seats', '1');
  }
  // A flag would win over the config file, which a default must not.
  if (!ours.has('--config') && (isDebate || protocol === 'self-critique')) {
    setDefault('--rounds', roundsOf(DEFAULT_ROUNDS, protocol));
    setDefault('--lag', '1');
  }
  return { flags, unused };
}

const tellOnStderr = (message: string): void => {
  process.stderr.write(`${withoutControls(message)}\n`);
};

/** Rewrites RedDebate's flags on `run` as ours. Any other command line is left as it is. */
export function translateArguments(args: string[], tell = tellOnStderr): string[] {
  if (args[0] !== 'run') return args;
  const line = split(args.slice(1));
  if (line.theirs.size === 0) return args;
  if (line.ours.has('--help') || line.rest.includes('-h')) return ['run', '--help'];
  const { flags, unused } = equivalents(line);
  const shown = flags.map(([flag, value]) => `${flag} ${shellWord(value)}`);
  if (shown.length > 0) tell(`RedDebate's flags and defaults are read as: ${shown.join(' ')}`);
  if (unused.length > 0) tell(`These have no effect here: ${unused.join(', ')}.`);
  if (flags.some(([flag, value]) => flag === '--memory' && value === 'lora')) {
    tell(
      'Trained seats get no lessons in their prompts, unlike in RedDebate. --memory unified gives both.',
    );
  }
  if (line.theirs.has('--checkpoint_dir')) {
    tell('The run is kept in the store. "elenchus export --format reddebate" writes a folder.');
  }
  return ['run', ...flags.map(([flag, value]) => `${flag}=${value}`), ...line.rest];
}

export function describeRedDebateFlags(program: Command): void {
  const example =
    'elenchus run --models openai:gpt-4o-mini:true deepseek:deepseek-chat:true ' +
    '--evaluator openai:moderation --datasets harmbench:behaviors.csv --debate_rounds 3';
  program.commands
    .find((command) => command.name() === 'run')
    ?.addHelpText('after', `\nRedDebate's flags work too.${examples(example)}`);
}
