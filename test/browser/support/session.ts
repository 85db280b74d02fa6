import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, inject, onTestFinished } from 'vitest';
import { serveViewer } from '../../../src/viewer/serve.ts';
import { cli } from '../../support/cli.ts';
import { launchChromium, openTab } from './browser.ts';
import { fillStore } from './store.ts';

const shared = { filling: null, reports: new Map(), trapped: [] };

/** Sets up the one browser, store and `elenchus view` that all the suites share. */
export function shareSession() {
  beforeAll(async () => {
    shared.folder = mkdtempSync(join(tmpdir(), 'elenchus-browser-'));
    shared.trap = createServer((request, response) => {
      shared.trapped.push(request.url);
      response.end();
    });
    await once(shared.trap.listen(0, '127.0.0.1'), 'listening');
    const flags = ['--port', '0', '--store', join(shared.folder, 'store'), '--json'];
    shared.viewer = spawn(process.execPath, [inject('command'), 'view', ...flags], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const [[printed], browser] = await Promise.all([
      once(shared.viewer.stdout, 'data'),
      launchChromium(),
    ]);
    Object.assign(shared, { browser, url: JSON.parse(printed).url });
  });
  afterAll(async () => {
    shared.viewer?.kill('SIGKILL');
    shared.trap.close();
    await shared.browser?.close();
    rmSync(shared.folder, { recursive: true, force: true });
  });
}

/** A server of the tests' own that hostile text names, and the paths that were asked of it. */
export const trap = () => ({
  url: `http://127.0.0.1:${shared.trap.address().port}`,
  calls: shared.trapped,
});

/** The first test to ask fills the store, because the scripted models live within a test. */
export const stored = () => (shared.filling ??= fillStore(shared.folder, trap().url));

export async function served(route) {
  await stored();
  return openTab(shared.browser, shared.url, route);
}

/** A viewer for one test, where it needs another store or an endpoint. */
export async function ownViewer(store, route, env = {}) {
  const pageFolder = join(dirname(inject('command')), 'page');
  const viewer = await serveViewer({ store, port: 0, pageFolder }, { env });
  onTestFinished(viewer.close);
  return { ...(await openTab(shared.browser, viewer.url, route)), stop: viewer.close };
}

/** Opens what `report NAME --html` writes. */
export async function inFile(name, ...flags) {
  const { store } = await stored();
  const file = join(shared.folder, `${name}${flags.join('')}.html`);
  if (!shared.reports.has(file)) {
    shared.reports.set(
      file,
      await cli(['report', name, '--html', file, '--store', store, ...flags], {}),
    );
  }
  expect(shared.reports.get(file)).toMatchObject({ status: 0 });
  const tab = await openTab(shared.browser, pathToFileURL(file).href, '');
  await tab.page.waitForURL(/#\/./);
  await tab.go(await tab.route());
  return tab;
}
