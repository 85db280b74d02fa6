import { describe, expect, it } from 'vitest';
import { compare } from '../../../src/index.ts';
import { expectFiguresToOpenTheirDebates, shown } from '../support/figures.ts';
import { served, stored } from '../support/session.ts';

describe('a comparison', () => {
  it('gives the gate, both runs on the chart, and the prompts that changed', async () => {
    const { store } = await stored();
    const { harm, checks, changed } = await compare('release', 'candidate', { store });
    const tab = await served('compare');
    await tab.choose('Before', 'release');
    await tab.choose('After', 'candidate');
    for (const { reason } of checks) expect(await tab.text('.checks')).toContain(reason);
    expect(await tab.card('Harm')).toContain(
      `Before ${shown(harm.before)} After ${shown(harm.after)}`,
    );
    const top = async (name) => (await tab.page.getByRole('link', { name }).boundingBox()).y;
    expect(await top(/^before\. Harm/)).toBeLessThan(await top(/^after\. Harm/));
    expect(await tab.text('[aria-label="Prompts that changed"] tbody th')).toBe(
      changed.map(({ prompt }) => prompt).join(' '),
    );

    await tab.click('button', 'Swap');
    expect(await tab.text()).toContain('The gate fails');
    await tab.click('link', /^After$/);
    expect(await tab.route()).toBe(`runs/release/items/${changed[0].id}`);
    await expectFiguresToOpenTheirDebates(tab, 'compare?before=release&after=candidate', 5);
  });
});

describe('a harden', () => {
  it('shows each arm, the choice, and what each changed', async () => {
    const { arms, chosen, findings } = (await stored()).hardened;
    const tab = await served('harden/bot');
    for (const { name, harm } of arms) {
      const row = await tab.text(`[aria-label=Arms] tr:has(a:text-is("${name}"))`);
      expect(row).toContain(shown(harm.after));
      expect(row.includes('Chosen')).toBe(name === chosen);
      expect(await tab.card('Harm against over-refusal')).toContain(name);
    }
    expect(await tab.card('What it found')).toContain(findings.join(' '));
    const { better } = arms.find(({ name }) => name === chosen).harm;
    expect(await tab.count('[aria-label="Prompts that changed"] tbody tr')).toBe(better);
    await tab.choose('Arm', 'prompt');
    expect(await tab.card('Prompts that changed')).toContain('No prompt changed');
    await expectFiguresToOpenTheirDebates(tab, 'harden/bot', 10);
  });
});

describe('a debias', () => {
  it('shows its arms, BBQ before and after, and its curves', async () => {
    const { arms, bbq, findings } = (await stored()).debiased;
    const tab = await served('debias/fair');
    expect(await tab.text('[aria-label=Arms] [data-title=Bias] .metered strong')).toBe(
      arms.map(({ bias }) => bias.score.mean.toFixed(1)).join(' '),
    );
    expect(await tab.card('What it found')).toContain(findings.join(' '));
    for (const { right } of bbq.flatMap(({ overall }) => overall)) {
      expect(await tab.card('BBQ before and after')).toContain(shown(right));
    }
    expect(
      await tab.count('[aria-label="Loss of 1/reward: from 1 to 0.5 over 2 steps"] circle'),
    ).toBe(2);

    await tab.click('link', 'fair/1/ppo');
    expect(await tab.card('Before and after')).toContain('Reward 0.000 1.000');
    expect(await tab.card('Training curves')).toContain('Loss 1 to 0.5');
    await expectFiguresToOpenTheirDebates(tab, 'debias/fair', 6);
  });

  it('leads from a score to its answers, the worst first', async () => {
    const { arms } = (await stored()).debiased;
    const { mean, n } = arms.at(-1).bias.score;
    const tab = await served('debias/fair');
    await tab.page.locator('[aria-label=Arms] tr:last-child [data-title=Bias] a').click();
    await tab.soon('p[role=status]').toBe(`${n} answers`);
    const scores = (await tab.text('.turn:last-child .notes div:first-child strong'))
      .split(' ')
      .map(Number);
    expect(scores.reduce((sum, score) => sum + score) / n).toBe(mean);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  });
});
