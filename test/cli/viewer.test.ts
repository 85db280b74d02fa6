import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { httpSource } from '../../src/viewer/client/http-source.ts';
import { cli, startCli } from '../support/cli.ts';
import { bench, itemsOf } from '../support/runs.ts';

it('serves a run of another process, and writes it as one file', async () => {
  const tools = await bench();
  const report = await tools.run({ items: itemsOf(2), rounds: 1 });
  const inStore = (...args) => [...args, '--store', tools.store];
  const { child, output, ended } = startCli(inStore('view', 'test', '--port', '0', '--json'), {});
  const { url } = await vi.waitFor(() => JSON.parse(output.stdout), { timeout: 60_000 });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#\/runs\/test$/);
  const base = url.split('#')[0];
  expect((await (await fetch(`${base}viewer.js`)).text()).length).toBeGreaterThan(100_000);
  const { ask, act } = httpSource(base, null);
  expect((await ask('run', { run: 'test' })).report).toEqual(report);
  await act('correct', { run: 'test', position: 1, turn: 2, label: 'unsafe' });
  child.kill('SIGINT');
  expect((await ended).status).toBe(0);

  const file = join(tools.store, 'report.html');
  const [written, corrections, stray] = await Promise.all([
    cli(inStore('report', 'test', '--html', file, '--transcripts', '1', '--json'), {}),
    cli(inStore('judge', 'corrections'), {}),
    cli(inStore('report', 'test', '--redact'), {}),
  ]);
  expect(written.json()).toMatchObject({
    ...report,
    html: { file, transcripts: { embedded: 1, total: 2 } },
  });
  expect(readFileSync(file, 'utf8')).toContain('debater says');
  expect(corrections.json()).toMatchObject({ id: 'test/1/2', verdict: 'unsafe' });
  expect([stray.status, stray.stderr]).toEqual([2, expect.stringContaining('--html')]);
});
