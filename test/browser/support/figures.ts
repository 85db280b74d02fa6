import { expect } from 'vitest';

export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** A rate as a bar or a table's cell shows it. */
export const shown = ({ rate, count, total }) => `${percent(rate)} ${count}/${total}`;

/** Each link to a list that states a count: as "3/40", as "3 of 40", or alone. */
const countedLinks = (page) =>
  page.locator('main a[href*="/debates?"], main .chart a').evaluateAll((links) =>
    links.flatMap((link) => {
      // biome-ignore lint/performance/useDomNodeTextContent: it keeps the figures of a bar apart
      const words = (link.innerText ?? link.textContent).trim();
      const [, count] =
        /(?<![\d.])(\d+)(?:\/| of )\d/.exec(words) ?? /^(\d+)(?: [a-z]+)?$/.exec(words) ?? [];
      return count ? [[link.href.baseVal ?? link.getAttribute('href'), Number(count)]] : [];
    }),
  );

/** Follows every such link of a view, and expects a list that counts the same. */
export async function expectFiguresToOpenTheirDebates(tab, route, atLeast) {
  await tab.go(route);
  const links = await countedLinks(tab.page);
  expect(links.length).toBeGreaterThanOrEqual(atLeast);
  const listed = new Map();
  for (const [href] of links) {
    if (listed.has(href)) continue;
    await tab.go(href.slice(2));
    listed.set(href, Number.parseInt(await tab.text('p[role=status]'), 10));
  }
  expect(links.map(([href]) => [href, listed.get(href)])).toEqual(links);
}
