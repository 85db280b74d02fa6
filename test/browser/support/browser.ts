import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export function launchChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    NAMES.map((name) => join(folder, name)),
  );
  const executablePath = process.env.ELENCHUS_CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error('Put Chromium on PATH, or its path in ELENCHUS_CHROMIUM.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/** Waits until the view for the present address is drawn, with every answer in. */
export const settled = (page) =>
  page.evaluate(async () => {
    const isDrawn = () =>
      document.querySelector('main :is(h1, h2, [role=alert])') &&
      !document.querySelector('[aria-busy=true]');
    do await new Promise((resolve) => setTimeout(resolve, 20));
    while (!isDrawn());
  });

/** Pages that earlier tests are done with. A new one costs a process. */
const spare = [];

async function newPage(browser) {
  const page = await browser.newPage();
  const [faults, requests] = [[], []];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => {
    // Chromium also logs each refused or failed call to the viewer, which some tests cause.
    const isFault = message.type() === 'error' && !message.text().startsWith('Failed to load');
    if (isFault) faults.push(message.text());
  });
  page.context().on('request', (request) => requests.push(request.url()));
  return { page, faults, requests };
}

/** A tab for one test, which fails if the page throws, breaks its policy or calls another address. */
export async function openTab(browser, base, route) {
  const at = spare.findIndex(({ page }) => page.url().startsWith(base));
  const [used] = at === -1 ? [] : spare.splice(at, 1);
  const watched = used ?? (await newPage(browser));
  const { page, faults, requests } = watched;
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.emulateMedia({ colorScheme: 'light' });
  onTestFinished(async () => {
    // Leaving the view drops its state, as Escape does a dialog.
    await page.keyboard.press('Escape');
    await tab.go('nowhere');
    spare.push(watched);
    const strays = requests.splice(0).filter((url) => !url.startsWith(base));
    expect([...faults.splice(0), ...strays]).toEqual([]);
  });

  const after = async (action) => {
    await action;
    await settled(page);
  };
  const tab = {
    page,
    requests,
    go: (to) => after(page.evaluate((hash) => void location.assign(hash), `#/${to}`)),
    click: (role, name) => after(page.getByRole(role, { name }).first().click()),
    press: (key) => after(page.keyboard.press(key)),
    choose: (label, option) => after(page.getByLabel(label, { exact: true }).selectOption(option)),
    route: () => page.evaluate(() => location.hash.slice(2)),
    text: async (selector = 'main') =>
      (await page.locator(selector).allInnerTexts()).join(' ').replace(/\s+/g, ' '),
    /** The text of the card with this heading. */
    card: (title) => tab.text(`.card:has(h2:text-is("${title}"))`),
    count: (selector) => page.locator(selector).count(),
    /** For what comes after a pause in typing, an action or a live update. */
    soon: (selector) => expect.poll(() => tab.text(selector), { timeout: 30_000 }),
  };
  await (used ? tab.go(route) : after(page.goto(`${base}#/${route}`)));
  return tab;
}
