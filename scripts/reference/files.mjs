import { commandLines, commandsPage } from './commands.mjs';
import { configLines, configPage } from './config.mjs';

const RULE = `# Users depend on every line here, so lines may only be added.
# "node scripts/reference.mjs" adds the new ones, and fails if one no longer holds.`;

export const snapshot = (lines) => `${[RULE, ...[...new Set(lines)].sort()].join('\n')}\n`;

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
