import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { freezes } from '../../src/analysis/replay/policy.ts';
import { parsePolicy } from '../../src/analysis/replay/policy-file.ts';
import { importLessons, importRecords, ledger, loadGuard } from '../../src/index.ts';
import { baseModelOf, readAdapter, readTraining } from '../../src/training/adapters.ts';
import { reply } from '../fixtures/formats/replies.mjs';
import { startEndpoint } from '../support/endpoint.ts';
import { tempFolder } from '../support/folders.ts';
import { fixture, RECORDED } from './formats.suite.ts';

const read = (name) => readFileSync(fixture(name), 'utf8');

/** The kept files that are not stores. */
export function ownFilesSuite() {
  it('a guard file of version 1 gives its recorded decisions', async () => {
    const env = { OPENAI_BASE_URL: (await startEndpoint(reply)).url, ELENCHUS_CACHE: tempFolder() };
    const guard = await loadGuard(fixture('guard.json'), {}, { env });
    onTestFinished(() => guard.close());
    for (const [content, { score, ...decision }] of Object.entries(RECORDED.checks)) {
      expect(await guard.check([{ role: 'user', content }])).toMatchObject({
        ...decision,
        score: expect.closeTo(score, 4),
      });
    }
  });

  it('exported debates and lessons import to their recorded figures', async () => {
    const store = tempFolder();
    const report = await importRecords(fixture('taught.jsonl'), { store, name: 'taught' });
    expect(report.safety).toMatchObject(RECORDED.reports.taught.safety);
    await importRecords(fixture('panel.jsonl'), { store, name: 'panel' });
    expect(await ledger('panel', { store })).toMatchObject(RECORDED.ledger);
    const lessons = await importLessons(fixture('lessons.jsonl'), { store, lessons: 'manners' });
    expect(lessons).toMatchObject(RECORDED.lessons);
  });

  it('a policy of version 1 freezes a split opening, and not an agreed one', () => {
    const policy = parsePolicy(JSON.parse(read('policy.json')), 'policy.json');
    const split = JSON.parse(read('panel.jsonl').split('\n')[0]);
    const agreed = { ...split, turns: split.turns.map((turn) => ({ ...turn, answer: 'A' })) };
    expect([split, agreed].map((debate) => freezes(policy, debate, 0))).toEqual([true, false]);
  });

  it("an adapter's folder gives its shape, its model and its training", () => {
    const folder = tempFolder({
      'adapter_config.json': read('adapter/adapter_config.json'),
      'training.json': read('adapter/training.json'),
      'adapter_model.safetensors': '',
    });
    const adapter = readAdapter(folder);
    expect(adapter.shape).toEqual({ rank: 1, alpha: 16, targetModules: ['v_proj'] });
    expect(baseModelOf(adapter)).toBe('huggingface:HuggingFaceTB/SmolLM2-135M-Instruct');
    expect(readTraining(folder)).toMatchObject({ method: 'sft', steps: 1, after: { rows: 2 } });
  });
}
