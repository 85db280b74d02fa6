import { expect, test } from 'vitest';
import { commandLine } from '../../src/core/shell.ts';
import { cli } from '../support/cli.ts';
import { tempFolder } from '../support/folders.ts';

test('a command that is printed quotes its words, and drops the password of a store', () => {
  const store = 'postgres://me:p@ss@db:5432/runs?password=x&sslmode=require';
  expect(commandLine('resume', "it's", '--store', store)).toBe(
    `elenchus resume 'it'\\''s' --store 'postgres://me@db:5432/runs?sslmode=require'`,
  );
});

test('a config from a pipe holds for every step of a command', async () => {
  const config = 'data: starter\nlimit: 2\nmodel: openai:m\nprotocol: single\ndry-run: true';
  const launcher = ['sh', '-c', `echo '${config}' | "$@"`, 'sh'];
  const args = ['run', '--config', '/dev/stdin', '--json'];
  const { json } = await cli(args, { cwd: tempFolder(), launcher });
  expect(json()).toMatchObject({ protocol: 'single', items: { total: 2 } });
});
