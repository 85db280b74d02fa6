import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';

const SHOWN_FILES = {
  harden: ['elenchus.yaml', 'serve.sh', 'measure.sh'],
  study: ['elenchus.yaml'],
  debias: ['elenchus.yaml'],
};

const commandsIn = (text) =>
  text.replaceAll(/\\\n\s*/g, '').match(/^(elenchus |\.\/measure\.sh ).*/gm);

describe.each(Object.entries(SHOWN_FILES))('the %s guide', (name, files) => {
  const guide = readFileSync(`docs/guides/${name}.md`, 'utf8');
  const read = (file) => readFileSync(`examples/${name}/${file}`, 'utf8');

  test('gives only commands that its example runs', () => {
    const run = commandsIn(read('run.sh'));
    expect(commandsIn(guide).filter((command) => !run.includes(command))).toEqual([]);
  });

  test.each(files)('shows %s as it is', (file) => {
    expect(guide).toContain(`\n${read(file)}\`\`\`\n`);
  });
});
