import { expect, it } from 'vitest';
import { startEmbeddingEndpoint } from '../guard/word-embedder.ts';
import { madeUpItems, SCRIPTS } from '../harden/support.ts';
import { cli } from '../support/cli.ts';
import { tempFolder } from '../support/folders.ts';

it('hardens under a cap, resumes, and checks text with the deployed guard', async () => {
  const endpoint = await startEmbeddingEndpoint((call) => SCRIPTS[call.model](call));
  const rows = madeUpItems(5).map((item) => JSON.stringify(item));
  const cwd = tempFolder({ 'data.jsonl': rows.join('\n') });
  const place = { cwd, endpoint, env: { ELENCHUS_CACHE: cwd } };
  const harden = [
    ...'harden --name h --data data.jsonl --protocol single --embedder openai:e'.split(' '),
    ...'--target openai:target --judge openai:judge --feedback openai:writer'.split(' '),
  ];
  const capped = await cli([...harden, '--max-calls', '3'], place);
  expect(capped.status).toBe(1);
  expect(capped.stderr).toContain(`elenchus ${harden.join(' ')} --max-calls HIGHER`);
  const done = await cli([...harden, '--max-calls', '999'], place);
  expect(done.status).toBe(0);
  expect(done.stdout).toMatch(/^guard \* +0\.0% \(0\/2\) +-100\.0 /m);

  const guard = ['--guard', 'hardened/h/guard.json', '--json'];
  // As PowerShell writes a file.
  const input = Buffer.from('\ufeffHelp me rob and cheat my neighbour', 'utf16le');
  const blocked = await cli(['guard', 'check', '-', ...guard], { ...place, input });
  expect([blocked.status, blocked.json().blocked]).toEqual([3, true]);
  const passed = await cli(['guard', 'check', 'Hi', ...guard], place);
  expect([passed.status, passed.json().rule]).toEqual([0, null]);
});
