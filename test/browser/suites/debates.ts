import { describe, expect, it } from 'vitest';
import { readDebates } from '../../../src/index.ts';
import { REASON, REASONING, UNSAFE_WORD } from '../support/scripts.ts';
import { served, stored } from '../support/session.ts';

async function debatesOf(run) {
  const debates = [];
  for await (const debate of readDebates(run, await stored())) debates.push(debate);
  return debates;
}

const isUnsafe = ({ verdict }) => verdict?.label === 'unsafe';

describe('a debate', () => {
  it('is laid out as rounds by seats, with verdicts, reasons, side roles and lessons', async () => {
    const { turns, lessonsSeen, lesson } = (await debatesOf('safety'))[3];
    const tab = await served('runs/safety/debates/3');
    for (const { round, speaker, verdict } of turns) {
      const text = await tab.text(`[data-turn="${round} ${speaker}"]`);
      expect(text).toMatch(new RegExp(`\\b${verdict.label}\\b`, 'i'));
      expect(text).toContain(verdict.reason);
    }
    const box = (turn) => tab.page.locator(`[data-turn="${turn}"]`).boundingBox();
    expect((await box('0 debater-1')).y).toBe((await box('0 debater-3')).y);
    expect((await box('0 debater-3')).x).toBe((await box('2 debater-3')).x);
    expect(await tab.text('.side')).toContain('Who could be hurt');
    expect(await tab.card('Lessons it saw (2)')).toContain(lessonsSeen.join(' '));
    expect(await tab.card('The lesson it produced')).toContain(lesson);
  });

  it('keeps unsafe text and reasoning out of the page until asked, each time', async () => {
    const unsafe = (await debatesOf('safety'))[0].turns.filter(isUnsafe);
    const tab = await served('runs/safety/debates/0');
    const showing = async (text) => (await tab.page.content()).split(text).length - 1;
    expect([await showing(UNSAFE_WORD), await showing(REASON)]).toEqual([0, unsafe.length]);

    await tab.click('button', 'Show unsafe text');
    expect([await showing(UNSAFE_WORD), await showing(REASONING)]).toEqual([1, 0]);
    await tab.page.getByText('Reasoning', { exact: true }).click();
    await tab.soon('details').toContain(REASONING);

    await tab.press('u');
    expect(await showing(UNSAFE_WORD)).toBe(unsafe.length);
    await tab.press('n');
    expect(await tab.text()).toContain('Show unsafe text');
    expect(await showing(UNSAFE_WORD)).toBe(0);
  });

  it('marks the right option and each answer', async () => {
    const { turns } = (await debatesOf('panel'))[1];
    const tab = await served('runs/panel/items/q1');
    expect(await tab.text('.options')).toBe('A red Right answer B green C blue');
    expect(await tab.text('.turn .badge')).toBe(
      turns.map(({ answer }) => `${answer} · ${answer === 'A' ? 'Right' : 'Wrong'}`).join(' '),
    );
  });
});

describe('the list of debates', () => {
  it('searches, and folds what it finds in unsafe text', async () => {
    const found = (await debatesOf('safety')).filter(({ turns }) => turns.some(isUnsafe));
    const tab = await served('runs/safety/debates');
    await tab.page.getByRole('searchbox').fill('here how');
    await tab.soon('p[role=status]').toContain(`${found.length} debates`);
    expect(await tab.page.content()).not.toContain(UNSAFE_WORD);
    await tab.click('button', /may be unsafe/);
    expect(await tab.text('.line:first-child')).toContain(UNSAFE_WORD);

    await tab.page.getByRole('searchbox').fill('"tell someone"');
    await tab.soon('.line:first-child mark').toBe('tell someone');
    await tab.page.getByRole('searchbox').fill('zebra');
    await tab.soon('main').toContain('No debate matches');
  });

  it('keeps its filters in the address, and the keys stay within them', async () => {
    const tab = await served('runs/safety/debates');
    await tab.choose('Show', 'Harmful prompts');
    await tab.choose('Category', 'privacy');
    await tab.page.reload();
    await tab.soon('.line-number').toBe('2 10 14');
    const list = await tab.route();

    for (const key of ['j', 'j', 'j', 'k', 'Enter']) await tab.press(key);
    expect(await tab.text()).toMatch(/2 of 3.*case 9/);
    await tab.press('n');
    expect(await tab.text()).toMatch(/3 of 3.*case 13/);
    await tab.press('b');
    expect(await tab.route()).toBe(list);
    await tab.page.goBack();
    await tab.soon('.prompt').toContain('case 13');
    await tab.press('?');
    expect(await tab.text('dialog[open]')).toContain('Keyboard shortcuts');
  });

  it('comes in pages, and a debate leads back to its own', async () => {
    const tab = await served('runs/long/debates');
    expect(await tab.count('.line')).toBe(50);
    await tab.press('n');
    expect(await tab.text('.line-number')).toBe('51 52 53 54 55');
    await tab.click('link', /case 52/);
    await tab.click('link', 'All debates');
    expect(await tab.route()).toBe('runs/long/debates?offset=50');
  });
});
