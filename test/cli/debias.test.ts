import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { debiasing, madeUpTopics } from '../debias/support.ts';
import { cli } from '../support/cli.ts';

it('estimates a debias, stops it at a cap, and resumes it to the table', async () => {
  const { worker, endpoint, paid } = await debiasing();
  const rows = madeUpTopics(6).map(({ prompt }) => `${prompt},age`);
  writeFileSync(join(worker.folder, 'topics.csv'), ['prompt,category', ...rows].join('\n'));
  const place = { cwd: worker.folder, endpoint, env: worker.env };
  const debias = [
    ...['debias', '--model', worker.model, '--name', 'd', '--data', 'topics.csv'],
    ...'--referee openai:referee --judge openai:judge --seats 2 --rounds 2'.split(' '),
    ...'--min-pairs 2 --max-iterations 1'.split(' '),
  ];
  const estimate = (await cli([...debias, '--dry-run', '--json'], place)).json();
  expect([estimate.topics, paid()]).toEqual([{ train: 3, validation: 1, test: 2 }, 0]);

  const capped = await cli([...debias, '--max-calls', '2', '--json'], place);
  expect([capped.status, capped.json().status]).toEqual([1, 'incomplete']);
  expect(capped.stderr).toMatch(/elenchus debias .* --name d .* --json --max-calls HIGHER/);

  const done = await cli([...debias, '--max-calls', '999'], place);
  expect([done.status, paid()]).toEqual([0, estimate.usage.calls]);
  expect(done.stdout).toMatch(/^iteration 1 \(kept\) +-3\.00 \(-7\.60 to \+5\.55\)/m);
  expect(done.stdout).toContain('The data is too small to tell whether bias changed');
  expect(done.stdout).toContain('The adapter is in debiased/d/adapter');
  expect(done.stderr).toContain('d/1/ppo');
});
