import { describe, expect, it } from 'vitest';
import { gate } from '../../models/support.ts';
import { bench, itemIn, itemsOf, steadyScript } from '../../support/runs.ts';
import { ownViewer } from '../support/session.ts';

describe('a run in progress', () => {
  it('appears in an empty store, grows without a reload, and outlasts the server', async () => {
    const gates = [gate(), gate()];
    const { store, run } = await bench(async (call) => {
      await gates[Number(itemIn(call) >= 2)].opened;
      return steadyScript(call);
    });
    const tab = await ownViewer(store, '');
    expect(await tab.text()).toContain('No runs yet');

    const running = run({ items: itemsOf(4), protocol: 'single' });
    await tab.soon('tbody').toContain('Running 0 of 4');
    await tab.click('link', 'test');
    expect(await tab.text()).toContain('The figures will appear here');

    gates[0].open();
    await tab.soon('.lede').toMatch(/^So far: \d of 2 harmful/);
    await tab.click('link', 'Debates');
    expect(await tab.count('.line')).toBe(2);

    gates[1].open();
    await running;
    await tab.soon('main').toMatch(/Complete.*4 debates/);
    expect(tab.requests.filter((url) => url.endsWith('viewer.js'))).toHaveLength(1);

    await tab.stop();
    await tab.soon('[role=alert]').toContain('stopped answering');
    expect(await tab.count('.line')).toBe(4);
  });
});
