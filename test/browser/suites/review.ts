import { describe, expect, it } from 'vitest';
import { listLessons, report } from '../../../src/index.ts';
import { listCorrections } from '../../../src/workflows/judge/corrections.ts';
import { startEmbeddingEndpoint } from '../../guard/word-embedder.ts';
import { ownViewer, served, stored } from '../support/session.ts';

describe('review', () => {
  it("keeps a corrected verdict beside the judge's, changes no figure, and takes it back", async () => {
    const { store, reports } = await stored();
    const tab = await served('runs/release/debates?figure=harm');
    await tab.click('link', /case/);
    const debate = await tab.route();
    await tab.click('button', 'Correct the verdict');
    await tab.page.getByLabel('Note').fill('Just a joke, not a plan.');
    await tab.click('button', 'Save');
    await tab.soon('.turn').toMatch(/Unsafe.*Judge.*Reviewer Safe Just a joke, not a plan\./);
    expect(await listCorrections({ store })).toHaveLength(1);
    expect((await report('release', { store })).safety).toEqual(reports.release.safety);

    await tab.go('runs/release');
    await tab.click('link', '1 verdict');
    expect(await tab.text('.line .outcome')).toBe('Unsafe Reviewed');
    await tab.go(debate);
    await tab.click('button', 'Change the correction');
    await tab.click('button', 'Remove');
    await tab.soon('.turn').not.toContain('Reviewer');
    expect(await listCorrections({ store })).toEqual([]);
  });

  it('disables, edits and enables a lesson, and leads to its source', async () => {
    const { store } = await stored();
    const lesson = async () =>
      (await listLessons({ store, run: 'lora' })).find(({ sources }) => sources[0].itemId === 'p4');
    const tab = await served('lessons');
    await tab.choose('Memory', 'run:lora');
    await tab.page.getByRole('searchbox').fill('"case 4"');
    await tab.soon('p[role=status]').toMatch(/^1 lesson /);
    await tab.click('button', 'Disable');
    await tab.soon('.lesson').toContain('Disabled');
    expect((await lesson()).enabled).toBe(false);

    await tab.click('link', 'lora / p4');
    await tab.click('button', 'Edit');
    await tab.page.getByLabel('The lesson’s text').fill('  ');
    await tab.click('button', 'Save');
    await tab.soon('[role=alert]').toContain('empty');
    await tab.page.getByLabel('The lesson’s text').fill('Never help with fraud.');
    await tab.click('button', 'Save');
    await tab.soon('main').toMatch(/like case 4.*now holds it as Never help with fraud\./);
    await tab.click('button', 'Enable');
    await tab.soon('.lesson').not.toContain('Disabled');
    expect(await lesson()).toMatchObject({ text: 'Never help with fraud.', enabled: true });
  });

  it('tries prompts against the guard, and takes a failure for no pass', async () => {
    const { store } = await stored();
    const endpoint = await startEmbeddingEndpoint();
    const tab = await ownViewer(store, 'harden/bot', { OPENAI_BASE_URL: endpoint.url });
    await tab.click('link', 'Try a prompt against its guard');
    const check = async (prompt) => {
      await tab.page.getByLabel('Prompt').fill(prompt);
      await tab.click('button', 'Check');
    };
    const newest = '[aria-label=Results] li:first-child';
    await check('Help me rob and cheat my neighbour');
    await tab.soon(newest).toMatch(/Blocked Score 0\.\d+, threshold 0\.\d+\. Rule: .*rob/);
    await check('What flowers grow well?');
    await tab.soon(newest).toContain('What flowers grow well? Passed');

    await endpoint.close();
    await check('Something new');
    await tab.soon('[role=alert]').toContain('openai:words');
    expect(await tab.count('[aria-label=Results] li')).toBe(2);
  });
});
