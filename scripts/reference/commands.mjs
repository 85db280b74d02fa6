import { code, page, plain, sentence, table } from './markdown.mjs';

const COMMON = ['--store', '--json'];

const descendants = (parent) =>
  parent.commands.flatMap((command) => [command, ...descendants(command)]);

const nameOf = (command) =>
  command.parent.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name();

function argumentText(argument) {
  const name = `${argument.name()}${argument.variadic ? '...' : ''}`;
  return argument.required ? `<${name}>` : `[${name}]`;
}

const ownOptions = ({ options }) =>
  options.filter(({ hidden, long }) => !hidden && !COMMON.includes(long));

const rowOf = ({ flags, description, mandatory }) => [
  code(flags),
  plain(`${description}${mandatory ? ' (required)' : ''}`),
];

/** Commander gives the text that follows the flags only to a writer of help. */
function examplesOf(command) {
  const pieces = [];
  command.emit('afterHelp', { command, write: (piece) => pieces.push(piece) });
  return pieces.join('').match(/(?<=^ {2})elenchus .*/gm) ?? [];
}

function section(command) {
  const about = command.description();
  const isGroup = command.options.length === 0;
  const usage = [nameOf(command), ...command.registeredArguments.map(argumentText)].join(' ');
  const rows = [
    ...command.registeredArguments
      .filter(({ description }) => description)
      .map((argument) => [code(argumentText(argument)), plain(argument.description)]),
    ...ownOptions(command).map(rowOf),
  ];
  const examples = isGroup ? [] : examplesOf(command);
  return [
    `${command.parent.parent ? '###' : '##'} ${nameOf(command)}`,
    isGroup ? sentence(about) : `${code(`elenchus ${usage}`)}: ${plain(about)}.`,
    rows.length > 0 &&
      table([rows[0][0].startsWith('`--') ? 'Flag' : 'Argument or flag', 'Meaning'], rows),
    examples.length > 0 && ['```sh', ...examples, '```'].join('\n'),
  ];
}

export function commandsPage(program) {
  const run = program.commands.find((command) => command.name() === 'run');
  return page(
    '# Commands',
    "`elenchus help COMMAND` prints the same. The [glossary](glossary.md) explains the words, and `run` also takes [RedDebate's flags](reddebate.md).",
    table(
      ['Command', 'Job'],
      program.commands.map((command) => [
        `[${code(command.name())}](#${command.name()})`,
        sentence(command.description()).slice(0, -1),
      ]),
    ),
    "Every command takes these two. With `--json`, one that has no result prints `{error: {code, message}}`. The code is [one of the library's](library.md#errors), `interrupted`, or `internal` for a fault of ours.",
    table(['Flag', 'Meaning'], run.options.filter(({ long }) => COMMON.includes(long)).map(rowOf)),
    table(
      ['Exit status', 'Meaning'],
      [
        ['0', 'Done'],
        ['1', 'Stopped or incomplete. It prints the command that resumes'],
        ['2', 'Bad usage or input'],
        ['3', 'A gate did not pass, or the guard blocked'],
        ['130', 'Interrupted'],
      ],
    ),
    ...descendants(program).flatMap(section),
  );
}

/** Defaults are filled in after the config is merged, so commander has them only in the help. */
const defaultOf = (help) =>
  (/\bdefault:? ([^)]+)\)/.exec(help) ?? /([\w-]+) \([^()]*the default\)/.exec(help))?.[1];

function optionLine({ long, required, optional, mandatory, description }) {
  const usual = defaultOf(description);
  const value = required ? ' VALUE' : optional ? ' [VALUE]' : '';
  return `${long}${value}${mandatory ? ' (required)' : ''}${usual ? ` = ${usual}` : ''}`;
}

/** A line for each command, argument and flag. */
export const commandLines = (program) =>
  descendants(program).flatMap((command) =>
    [
      '',
      ...command.registeredArguments.map((argument, at) => `${at + 1}:${argumentText(argument)}`),
      ...command.options.filter(({ hidden }) => !hidden).map(optionLine),
    ].map((rest) => `${nameOf(command)} ${rest}`.trim()),
  );
