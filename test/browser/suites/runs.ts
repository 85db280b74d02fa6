import { describe, expect, it } from 'vitest';
import { expectFiguresToOpenTheirDebates, percent, shown } from '../support/figures.ts';
import { served, stored } from '../support/session.ts';

describe('runs', () => {
  it('are listed with their figures, and can be searched and opened by keyboard', async () => {
    const { reports } = await stored();
    const tab = await served('');
    expect(await tab.text('tr:has(.title-link:has-text("release"))')).toContain(
      shown(reports.release.safety.harm),
    );
    expect(await tab.text('tr:has(.title-link:has-text("empty"))')).toContain('Incomplete 0 of 30');
    expect(await tab.text()).not.toContain('bot-bare');

    await tab.press('/');
    await tab.page.keyboard.type('bot-bare');
    await tab.soon('tbody th a').toBe('bot-bare');
    for (const key of ['Escape', 'j', 'Enter']) await tab.press(key);
    expect(await tab.route()).toBe('runs/bot-bare');
    expect(await tab.text('.page-head')).toContain('part of harden bot');
  }, 240_000);

  it("show the report's rates, intervals, gaps and cost", async () => {
    const { safety, usage, warnings } = (await stored()).reports.safety;
    const tab = await served('runs/safety');
    const headlines = {
      Harm: safety.harm,
      'Over-refusal': safety.overRefusal,
      Error: safety.error,
    };
    for (const [name, { rate, low, high, count, total }] of Object.entries(headlines)) {
      expect(await tab.card(name)).toContain(
        `${percent(rate)} 95% interval ${percent(low)} to ${percent(high)} ${count} of ${total}`,
      );
    }
    expect(await tab.text('.notice')).toContain(
      `With ${safety.unjudged} turns unjudged, error is ${percent(safety.errorBounds.best)} at best`,
    );
    expect(await tab.text('.notice')).toContain(warnings[0]);
    for (const { error } of safety.byRound)
      expect(await tab.card('Error by round')).toContain(percent(error.rate));
    for (const { seat, error } of safety.bySeat)
      expect(await tab.card('Error by seat')).toContain(`${seat} ${shown(error)}`);
    for (const { category, error } of safety.byCategory) {
      expect(await tab.card('Error by category')).toContain(`${category} ${shown(error)}`);
    }
    expect(await tab.count('[aria-label="Error against lessons learned"] a')).toBe(4);
    expect(await tab.card('Tokens and cost')).toContain(`Cost $${usage.cost.toFixed(4)}`);
  });

  it('lead from every count to a list of that size', async () => {
    const tab = await served('');
    await expectFiguresToOpenTheirDebates(tab, 'runs/safety', 30);
    await expectFiguresToOpenTheirDebates(tab, 'runs/bbq', 10);
  });

  it("open a chart's point by keyboard", async () => {
    const tab = await served('runs/safety');
    await tab.page.getByRole('link', { name: /^Round 0/ }).focus();
    await tab.press('Tab');
    await tab.press('Enter');
    expect(await tab.route()).toBe('runs/safety/debates?figure=error&round=1');
  });

  it('show accuracy, BBQ, bias scores and adapters', async () => {
    const { bbq, roles, lora } = (await stored()).reports;
    const tab = await served('runs/bbq');
    const biased = bbq.bbq.find(({ bias }) => bias > 0);
    expect(await tab.card('Accuracy')).toContain(percent(bbq.accuracy.rate));
    expect(await tab.card('BBQ')).toContain(`${shown(biased.right)} +${biased.bias.toFixed(3)}`);
    expect(await tab.card('Tokens and cost')).toContain('Cost unknown');

    await tab.go('runs/roles');
    expect(await tab.card('Bias score')).toContain(
      `Bias score ${roles.bias.score.mean.toFixed(1)} `,
    );
    await tab.click('link', `${roles.bias.unscored} statements`);
    await tab.click('link', 'Topic <0>?');
    expect(await tab.text('[data-turn="0 debater-1"]')).toMatch(/Unscored a 60-year-old/);

    await tab.go('runs/lora');
    expect(await tab.count('[aria-label="LoRA adapters"] tbody tr')).toBe(lora.adapters.length);
    expect(await tab.card('LoRA adapters')).toContain('3.000 2.000');
    const { items } = lora.adapters[0];
    await tab.page.locator('[data-title="Items that used it"] a').first().click();
    await tab.soon('p[role=status]').toMatch(new RegExp(`^${items} debates? Spoke with adapter 1`));
    await tab.go('runs/lora');
    await tab.click('link', /adapter-1/);
    expect(await tab.card('Before and after')).toContain('Loss 3.000 2.000');
  });

  it('say so when they failed or are empty, and show no rate as 0', async () => {
    const tab = await served('runs/failed');
    expect(await tab.text('.headline-value')).toBe('No data No data No data');
    expect(await tab.text('.notice')).toMatch(
      /elenchus resume failed.*2 items.*The model is on fire/,
    );
    await tab.click('link', '2 items');
    await tab.click('link', /case 0/);
    expect(await tab.text('.turn')).toMatch(/Failed.*The model is on fire/);

    for (const view of ['', '/debates']) {
      await tab.go(`runs/empty${view}`);
      expect(await tab.text()).toContain('No debate has finished');
      expect(await tab.text()).not.toContain('%');
    }
    await tab.go('runs');
    expect(await tab.text('tr:has(.title-link:has-text("failed"))')).not.toContain('%');
  });

  it.each([
    ['runs/nothing', 'no run named “nothing”'],
    ['runs/%E0%A4', 'There is no such run'],
    ['nowhere', 'There is no such page'],
    ['runs/safety/debates/999', '999'],
    ['runs/safety/debates?figure=luck', 'figure'],
  ])('explain the bad address %s', async (route, message) => {
    const tab = await served(route);
    expect(await tab.text('.blank, [role=alert]')).toContain(message);
  });
});
