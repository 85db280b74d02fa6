import { commandLines, commandsPage } from './commands.mjs';
import { configLines, configPage } from './config.mjs';

const RULE = `# Users depend on all that is here, so it may only be added to.
# "node scripts/reference.mjs" adds what is new, and fails if something no longer holds.`;

/** A type's fields follow a colon, and its values an equals sign. */
const LIST = /^(\S+(?::| =)) (.+)$/;

function partsOf(line) {
  const [, head, list] = LIST.exec(line) ?? [];
  return head ? [head, list.split(' ')] : [line, []];
}

/** Sorted, with the fields of a type joined on one line. */
export function snapshot(lines) {
  const lists = new Map();
  for (const [head, words] of [...new Set(lines)].sort().map(partsOf)) {
    lists.set(head, [...(lists.get(head) ?? []), ...words]);
  }
  return `${[RULE, ...[...lists].map((parts) => parts.flat().join(' '))].join('\n')}\n`;
}

/** What a snapshot promises, with each field apart. */
export const promisesOf = (text) =>
  text
    .split('\n')
    .map(partsOf)
    .flatMap(([head, words]) => (words.length > 0 ? words.map((word) => `${head} ${word}`) : head));

export const isSnapshot = (text) => text.startsWith(RULE);

/** Made apart from the rest, since it takes the compiler. */
export const LIBRARY_SNAPSHOT = 'test/interface/library.txt';

/** The text of each file that is made from the commands and the config, by its path. */
export const referenceFiles = ({ program, schema }) => ({
  'config.schema.json': `${JSON.stringify(schema, null, 2)}\n`,
  'docs/commands.md': commandsPage(program),
  'docs/config.md': configPage(schema),
  'test/interface/commands.txt': snapshot(commandLines(program)),
  'test/interface/config.txt': snapshot(configLines(schema)),
});
