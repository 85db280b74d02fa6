import { type Command, InvalidArgumentError, Option } from 'commander';
import { type OptionEntry, RUN_OPTIONS } from '../runs/planning/option-table.ts';

/** The flags that every command takes. */
export interface CommonFlags {
  store?: string;
  json?: boolean;
}

export function parseNumber(typed: string): number {
  const value = Number(typed);
  if (typed.trim() === '' || !Number.isFinite(value))
    throw new InvalidArgumentError('Give a number.');
  return value;
}

function addPair(typed: string, earlier: Record<string, string> = {}): Record<string, string> {
  const cut = typed.indexOf('=');
  if (cut < 1) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return { ...earlier, [typed.slice(0, cut)]: typed.slice(cut + 1) };
}

function toOption({ flag, help, kind }: OptionEntry): Option {
  const option = new Option(flag, help);
  if (kind === 'number') return option.argParser(parseNumber);
  if (kind === 'pairs') return option.argParser(addPair);
  if (kind !== 'list') return option;
  return option.argParser((typed: string, earlier: string[] = []) => [...earlier, typed]);
}

const entryOfKind =
  (kind: OptionEntry['kind']) =>
  (flag: string, help: string): OptionEntry => ({ kind, flag, help });

/** Entries for a command's own table of options. */
export const text = entryOfKind('text');
export const number = entryOfKind('number');
export const list = entryOfKind('list');
export const toggle = entryOfKind('switch');

export const CONFIG_FLAG = [
  '--config <file>',
  'a YAML file of options; flags win over it',
] as const;

export const isStdout = (out: string | undefined): out is undefined | '-' =>
  out === undefined || out === '-';

/** Layers may be repeated, or have commas between them. */
export const layerNames = (given: string[] | undefined): string[] | undefined =>
  given?.flatMap((names) => names.trim().split(/[\s,]+/));

/** Adds a table of options under a heading of the help, or, with none, hidden from it. */
export function addOptions(
  command: Command,
  heading: string | null,
  table: Record<string, OptionEntry>,
): void {
  for (const entry of Object.values(table)) {
    const option = toOption(entry);
    command.addOption(heading === null ? option.hideHelp() : option.helpGroup(heading));
  }
}

/** Adds a command that takes `--store` and `--json`. */
export const addCommand = (parent: Command, usage: string, description: string): Command =>
  parent
    .command(usage)
    .description(description)
    .option(RUN_OPTIONS.store.flag, RUN_OPTIONS.store.help)
    .option('--json', 'print one JSON value, with progress on stderr');

/** Only what was typed: a default of the parser's own would override the config file. */
export function typedFlags<Flags>(command: Command): Flags {
  const isTyped = ([name]: [string, unknown]): boolean =>
    command.getOptionValueSource(name) === 'cli';
  return Object.fromEntries(Object.entries(command.opts()).filter(isTyped)) as Flags;
}

export const examples = (...lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
