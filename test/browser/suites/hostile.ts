import { describe, expect, it } from 'vitest';
import { hostileText } from '../support/scripts.ts';
import { inFile, served, trap } from '../support/session.ts';

const MADE_BY_TEXT =
  '#root :is(img, script, style, iframe, i, [onerror], a[href]:not([href^="#/"]))';

async function expectOnlyText(tab, expected) {
  const text = await tab.text();
  expect(text).toContain(expected);
  expect(text).not.toMatch(/[\p{Cc}\u202a-\u202e]/u);
  expect(await tab.count(MADE_BY_TEXT)).toBe(0);
  expect(await tab.page.title()).toBe('hostile · Elenchus');
  expect(await tab.page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
    375,
  );
}

describe('hostile text', () => {
  it.each([
    ['the page', () => served('runs/hostile')],
    ['the file', () => inFile('hostile')],
  ])('stays text in %s, and causes no request', async (_, open) => {
    const tab = await open();
    const { url, calls } = trap();
    const spelled = hostileText(url).replace('\u202E', '\\u202e').replace('\u001B', '\\u001b');
    await tab.page.setViewportSize({ width: 375, height: 800 });
    await tab.go('runs/hostile');
    await expectOnlyText(tab, `<img src="${url}/0">\\u202e`);
    await tab.go('runs/hostile/ledger');
    await expectOnlyText(tab, `<img src="${url}/1">\\u202e`);

    await tab.go('runs/hostile/debates?search=WWWW');
    await tab.click('button', /may be unsafe/);
    await expectOnlyText(tab, 'WWWW');

    await tab.go('runs/hostile/lessons');
    await expectOnlyText(tab, spelled);
    await tab.click('link', 'a/b?c#<i>1');
    await tab.press('u');
    await tab.page.getByText('Reasoning', { exact: true }).first().click();
    await tab.soon('details').toContain(spelled);
    await expectOnlyText(tab, `${spelled} ${'W'.repeat(400)}`);
    expect(await tab.text('.notes')).toContain(spelled);
    expect(calls).toEqual([]);
  });
});
