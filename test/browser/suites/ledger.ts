import { describe, expect, it } from 'vitest';
import { ledger, replay } from '../../../src/index.ts';
import { expectFiguresToOpenTheirDebates } from '../support/figures.ts';
import { served, stored } from '../support/session.ts';

describe('the ledger', () => {
  it('draws each cell as a ribbon that opens its debates', async () => {
    const { store } = await stored();
    const { cells, onset } = await ledger('panel', { store });
    const tab = await served('runs/panel/ledger');
    expect(Math.min(...Object.values(cells))).toBeGreaterThan(0);
    expect(await tab.text('.cells strong')).toBe(Object.values(cells).join(' '));
    expect(await tab.card('Onset')).toContain(`${onset[1]}/${cells.collapse}`);

    await tab.page.getByRole('link', { name: /^Collapse: / }).focus();
    await tab.press('Enter');
    expect(await tab.count('.line:has-text("Collapse")')).toBe(cells.collapse);
    expect(await tab.count('.line')).toBe(cells.collapse);
  });

  it('leads from every count to a list of that size', async () => {
    await expectFiguresToOpenTheirDebates(await served(''), 'runs/panel/ledger', 40);
  });

  it("gives replay's utilities at the slider's weight", async () => {
    const { store } = await stored();
    const tab = await served('runs/panel/ledger');
    const utilities = async () =>
      (await tab.text('[aria-label=Policies] .metered strong'))
        .replaceAll('−', '-')
        .split(' ')
        .map(Number);
    const replayed = async (collapseWeight) =>
      (await replay(['panel'], { store, collapseWeight })).policies.map(({ utility }) =>
        Number(utility.toFixed(1)),
      );
    expect(await utilities()).toEqual(await replayed(1));

    await tab.page.getByRole('slider').focus();
    await tab.press('ArrowRight');
    await tab.press('ArrowRight');
    expect(await tab.route()).toBe('runs/panel/ledger?weight=4');
    expect(await utilities()).toEqual(await replayed(4));
    expect(await replayed(4)).not.toEqual(await replayed(1));
  });

  it('says why a run of one round has none', async () => {
    const tab = await served('runs/release/ledger');
    expect(await tab.text('.blank')).toMatch(/no ledger.*round/);
  });
});
