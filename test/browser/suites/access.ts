import axe from 'axe-core';
import { describe, expect, it } from 'vitest';
import { settled } from '../support/browser.ts';
import { inFile, served } from '../support/session.ts';

const ROUTES = [
  ...['', 'lessons', 'guard', 'compare?before=release&after=candidate', 'harden/bot'],
  ...['debias/fair', 'debias/fair/answers', 'training/fair%2F1%2Fppo'],
  ...['safety', 'bbq', 'roles', 'lora', 'failed', 'empty'].map((run) => `runs/${run}`),
  ...['safety/debates?search=here', 'safety/debates/3', 'panel/debates', 'panel/debates/1'].map(
    (view) => `runs/${view}`,
  ),
  ...['runs/panel/ledger', 'runs/roles/debates/1', 'runs/safety/debates/999'],
  ...['runs/safety/lessons', 'runs/safety/items/none'],
];

async function findings({ page, route }) {
  await settled(page);
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run({ preload: false, resultTypes: ['violations'] }),
  );
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  const place = await route();
  return [
    ...violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .map(({ id, nodes }) => `${place}: ${id} at ${nodes[0].html}`),
    ...(overflow > 0 ? [`${place}: ${overflow} px too wide`] : []),
  ];
}

describe('accessibility', () => {
  it.each([
    ['light', 1280],
    ['dark', 375],
  ])(
    'every view, %s and %i px wide, fits and has no serious axe finding',
    async (colorScheme, width) => {
      const [tab, file] = [await served(''), await inFile('safety', '--redact')];
      for (const { page } of [tab, file]) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 800 });
      }
      const found = await findings(file);
      for (const route of ROUTES) {
        await tab.go(route);
        // Links to these addresses are shared, so each must go on opening its view.
        expect(await tab.text(), route).not.toContain('There is no such page');
        found.push(...(await findings(tab)));
      }
      await tab.go('runs/safety/debates/3');
      for (const name of ['Show unsafe text', 'Correct the verdict', 'Edit'])
        await tab.click('button', name);
      found.push(...(await findings(tab)));
      await tab.press('?');
      expect([...found, ...(await findings(tab))]).toEqual([]);
    },
    300_000,
  );

  it("follows the system's theme until the reader picks one", async () => {
    const { page, click } = await served('');
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await background()).not.toBe(light);
    await click('button', 'Theme');
    await page.reload();
    expect(await background()).toBe(light);
    await click('button', 'Theme');
    expect(await background()).not.toBe(light);
  });
});
