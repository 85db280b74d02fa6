import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';

const SHOWN_FILES = {
  harden: ['elenchus.yaml', 'serve.sh', 'measure.sh', 'gate.yml'],
  study: ['elenchus.yaml'],
  debias: ['elenchus.yaml'],
};

const linesOf = (text) => text.split('\n').filter(Boolean);

describe.each(Object.entries(SHOWN_FILES))('the %s guide', (name, files) => {
  const guide = readFileSync(`docs/guides/${name}.md`, 'utf8');
  const read = (file) => readFileSync(`examples/${name}/${file}`, 'utf8');

  test("gives the script's commands, in order, in its sh blocks", () => {
    const blocks = [...guide.matchAll(/^```sh\n(.*?)^```/gms)].map((match) => match[1]);
    const commands = linesOf(read('run.sh')).filter((line) => !/^(#|source )/.test(line));
    expect(linesOf(blocks.join(''))).toEqual(commands);
  });

  test.each(files)('shows %s as it is', (file) => {
    expect(guide).toContain(`\n${read(file)}\`\`\`\n`);
  });
});
