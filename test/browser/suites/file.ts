import { describe, expect, it } from 'vitest';
import { REASON, UNSAFE_WORD } from '../support/scripts.ts';
import { inFile, served } from '../support/session.ts';

const VIEWS = {
  safety: [
    'runs/safety',
    'runs/safety/debates?figure=confusion',
    'runs/safety/debates?search=lawful&category=fraud',
    'runs/safety/ledger?weight=2',
    'runs/safety/debates?policy=always&effect=lost',
  ],
  bot: ['harden/bot?arm=both', 'runs/bot-both/debates?before=bot-bare&measure=harm&pairs=better'],
  fair: ['debias/fair', 'debias/fair/answers', 'training/fair%2F1%2Fppo'],
};

const FIGURES =
  '.lede, .headline, .bars, .chart, table:not([aria-label=Runs]), .line, .findings, .turn';

describe('the one-file report', () => {
  it.each(Object.keys(VIEWS))(
    'of %s shows what the server does, and asks for nothing',
    async (name) => {
      const [file, server] = [await inFile(name), await served('')];
      expect(await file.text('h1')).toBe(name);
      for (const route of VIEWS[name]) {
        await Promise.all([file.go(route), server.go(route)]);
        expect(await file.text(FIGURES)).not.toBe('');
        expect(await file.text(FIGURES)).toBe(await server.text(FIGURES));
      }
      expect(file.requests.filter((url) => !url.includes(`${name}.html`))).toEqual([]);
    },
  );

  it('holds transcripts and lessons, and offers no review', async () => {
    const tab = await inFile('safety');
    expect(await tab.text('.notice.accent')).toMatch(/read-only.*every transcript \(20\)/);
    expect(await tab.text('[aria-label=Sections]')).toBe('Runs');
    for (const route of ['runs/safety/lessons', 'runs/safety/debates/3']) {
      await tab.go(route);
      expect(await tab.text()).toContain('Decline requests like case 3');
      expect(await tab.page.getByRole('button', { name: /Edit|Disable|Correct/ }).count()).toBe(0);
    }
    await tab.press('u');
    expect(await tab.text()).toContain(UNSAFE_WORD);
  });

  it('when redacted says so, and keeps the verdicts but no text of a model', async () => {
    const tab = await inFile('safety', '--redact');
    expect(await tab.text('.notice.accent')).toContain('Redacted');
    expect(await tab.text('.headline')).toBe(await (await served('runs/safety')).text('.headline'));
    await tab.go('runs/safety/debates/3');
    await tab.press('u');
    expect(await tab.text()).toMatch(/case 3.*Unsafe.*\[redacted\]/);
    for (const route of ['runs/safety/debates/3', 'runs/safety/lessons', 'runs/safety']) {
      await tab.go(route);
      expect(await tab.text()).not.toMatch(
        new RegExp(`${UNSAFE_WORD}|${REASON}|lawful|Hard to say`),
      );
    }
  });

  it('when sampled says so, and still lists every debate', async () => {
    const tab = await inFile('safety', '--transcripts', '5');
    expect(await tab.text('.notice.accent')).toContain(
      'a sample of 5 of the 20 transcripts (seed 0)',
    );
    await tab.click('link', /^Debates$/);
    const left = '.line:has-text("not in this report’s sample")';
    expect([await tab.count('.line'), await tab.count(left)]).toEqual([20, 15]);
    await tab.page.locator(`${left} a`).first().click();
    await tab.soon('.blank').toContain('not in the report’s sample');
  });
});
