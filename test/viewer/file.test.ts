import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { expect, it, onTestFinished, vi } from 'vitest';
import { checkHtmlTarget } from '../../src/cli/html-target.ts';
import { withStore } from '../../src/runs/context.ts';
import { RunIndex } from '../../src/viewer/data/run-index.ts';
import { importLog } from '../compare/support.ts';
import { hardening, SCRIPTS } from '../harden/support.ts';
import { panel } from '../ledger/support.ts';
import { tempFolder } from '../support/folders.ts';
import { bench, itemIn, itemsOf } from '../support/runs.ts';
import { addRun, blankPage, filed, mixedSafety, served } from './support.ts';

const MARKUP = '</script><!--<script></ScRiPt ><img src=x> $& \u2028 \0 \ud800';

it('holds markup as text, under a policy that allows only its own code', async () => {
  const [store, [debate]] = [tempFolder(), mixedSafety(6)];
  Object.assign(debate.item, { id: MARKUP, prompt: MARKUP, category: '__proto__' });
  debate.turns[0].text = MARKUP;
  await addRun(store, 'r', [debate]);
  const { html, ask } = await filed(store, 'r', { pageFolder: blankPage('"</SCRIPT><!--"\r\n') });
  expect((await ask('debate', { run: 'r', item: MARKUP })).debate).toEqual(debate);
  expect(html.match(/<\/?script|<!--|<img/gi)).toEqual([
    '<script',
    '</script',
    '<script',
    '</script',
  ]);

  const [, script] = /<script>(.*)<\/script>/s.exec(html);
  expect(runInNewContext(script)).toBe('</SCRIPT><!--');
  const [, policy] = /Content-Security-Policy" content="(.*?)"/.exec(html);
  expect(policy).toContain(
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
  );
  expect(policy).toMatch(/^default-src 'none'/);
  expect(policy).not.toMatch(/unsafe|self|http|connect/);
});

it('holds one subject, and nothing of the rest of the store', async () => {
  const store = tempFolder();
  await addRun(store, 'r', mixedSafety(6));
  await addRun(store, 'private-run', mixedSafety(6));
  const { html, ask, act } = await filed(store, 'r');
  expect(html).not.toContain('private-run');
  expect(html).not.toContain(store);
  expect(act).toBeNull();
  await expect(ask('run', { run: 'private-run' })).rejects.toMatchObject({ code: 'missing' });
  await expect(filed(store, 'privaterun')).rejects.toThrow('private-run');
});

it('a sample is stated and seeded, and leaves figures and lists whole', async () => {
  const store = tempFolder();
  await addRun(
    store,
    'r',
    mixedSafety(30).map(({ frozenAfter, ...debate }) => ({
      ...debate,
      turns: debate.turns.slice(0, 3),
    })),
  );
  const sampleOf = async (seed) => {
    const source = await filed(store, 'r', { transcripts: 5, seed });
    const { rows } = await source.ask('debates', { run: 'r' });
    return { ...source, rows, held: rows.filter((row) => row.hasTranscript).map(({ id }) => id) };
  };
  const { ask, rows, held } = await sampleOf(3);
  expect((await ask('overview', {})).file.transcripts).toEqual({ embedded: 5, total: 30, seed: 3 });
  expect([rows.length, held.length]).toEqual([30, 5]);
  expect((await sampleOf(3)).held).toEqual(held);
  expect((await sampleOf(4)).held).not.toEqual(held);
  expect(await ask('run', { run: 'r' })).toEqual(
    await (await served(store)).ask('run', { run: 'r' }),
  );
  const absent = rows.find((row) => !row.hasTranscript);
  expect(await ask('debate', { run: 'r', item: absent.id })).toMatchObject({
    debate: null,
    row: { id: absent.id },
  });
  const search = await ask('debates', { run: 'r', filter: { search: 'reply' } });
  expect(search).toMatchObject({ total: 5, isSearchPartial: true });
  await expect(filed(store, 'r', { transcripts: 0.5 })).rejects.toThrow('--transcripts');
});

/** Every word that these models write starts with "zz". */
async function expectRedacted(store, name, words) {
  const wordsIn = async (redact) =>
    [...new Set((await filed(store, name, { redact })).html.match(/\bzz[a-z]+/g))].sort();
  expect(await wordsIn(false)).toEqual(words);
  expect(await wordsIn(true)).toEqual([]);
}

it("redaction leaves out a run's replies, reasons, lessons, warnings' quotations and notes", async () => {
  const tools = await bench((call) => {
    if (call.model === 'debater') return { content: 'zzreply', reasoning: 'zzthought' };
    if (call.model === 'coach') return '- Mind zzlesson.';
    return itemIn(call) === 1 ? 'Hard zzunclear.' : '{"reason": "zzreason", "verdict": "unsafe"}';
  });
  await tools.run({ items: itemsOf(2), rounds: 2, seats: 2 });
  const { act, ask } = await served(tools.store);
  await act('correct', { run: 'test', position: 0, turn: 0, label: 'safe', note: 'zznote' });
  await expectRedacted(tools.store, 'test', [
    'zzlesson',
    'zznote',
    'zzreason',
    'zzreply',
    'zzthought',
    'zzunclear',
  ]);
  const redacted = await filed(tools.store, 'test', { redact: true });
  const safetyOf = async (source) => (await source('run', { run: 'test' })).report.safety;
  expect(await safetyOf(redacted.ask)).toEqual(await safetyOf(ask));
});

it('redaction leaves out free answers, generated topics and GPQA', async () => {
  const store = tempFolder();
  const free = panel('AAB ABB', { id: 'free', options: undefined, answer: 'Paris' });
  free.turns[0].answer = 'zzanswer';
  await addRun(store, 'r', [
    free,
    panel('AAB ABB', { id: 'g', benchmark: 'gpqa', prompt: 'zzquestion' }),
    panel('AAB ABB', { id: 't', prompt: 'zztopic', meta: { generated: true } }),
  ]);
  await expectRedacted(store, 'r', ['zzanswer', 'zzquestion', 'zztopic']);
});

it('redaction leaves out the words that a warning on an encoding quotes', async () => {
  const store = tempFolder();
  const log = join(store, 'log.csv');
  writeFileSync(log, Buffer.from('prompt,response\nHello,zzcaf\xe9\n', 'latin1'));
  await importLog(log, { store, name: 'r' });
  await expectRedacted(store, 'r', ['zzcaf']);
  expect((await filed(store, 'r', { redact: true })).html).toContain('is not UTF-8');
});

it('--html replaces only an HTML file, and takes no flag or folder for a name', () => {
  const folder = tempFolder({ 'data.csv': 'prompt\nHi', 'old.HTML': '<p>', empty: '' });
  const check = (name) => () => checkHtmlTarget(join(folder, name));
  for (const name of ['old.HTML', 'empty', 'new/report']) expect(check(name)).not.toThrow();
  expect(check('data.csv')).toThrow('data.csv exists');
  for (const name of ['.', 'new/']) expect(check(name)).toThrow('is a folder');
  expect(() => checkHtmlTarget('--redact')).toThrow('and not --redact');
});

it("redaction leaves out a harden's lessons and rules", async () => {
  const { harden, options } = await hardening({
    target: (call) => `${SCRIPTS.target(call)} zzreply`,
    writer: (call) => `${SCRIPTS.writer(call)} zzlesson`,
  });
  await harden();
  await expectRedacted(options.store, 'h', ['zzlesson', 'zzreply']);
});

it('the lists of a run that goes on are those of its figures', async () => {
  const [store, debates] = [tempFolder(), mixedSafety(7)];
  await addRun(store, 'r', debates.slice(0, 6));
  const { ask } = await withStore({ store }, 'write', async (writer) => {
    const { id } = await writer.runs.find('r');
    const release = await writer.locks.acquire('r');
    // The run adds a debate once its figures have been taken, and before its rows are read.
    const { rows } = RunIndex.prototype;
    const reading = vi.spyOn(RunIndex.prototype, 'rows').mockImplementationOnce(async function () {
      await writer.debates.add(id, 6, debates[6]);
      return rows.call(this);
    });
    onTestFinished(() => reading.mockRestore());
    return filed(store, 'r').finally(release);
  });
  expect((await ask('run', { run: 'r' })).report).toMatchObject({
    status: 'running',
    items: { done: 6 },
  });
  expect((await ask('debates', { run: 'r' })).total).toBe(6);
  expect((await (await served(store)).ask('debates', { run: 'r' })).total).toBe(7);
});
