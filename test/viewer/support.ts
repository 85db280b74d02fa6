import fc from 'fast-check';
import { onTestFinished } from 'vitest';
import { withStore } from '../../src/runs/context.ts';
import { storeImportedRun } from '../../src/runs/stored-run.ts';
import { fileSource } from '../../src/viewer/client/file-source.ts';
import { httpSource } from '../../src/viewer/client/http-source.ts';
import { htmlReport } from '../../src/viewer/report/html-report.ts';
import { serveViewer } from '../../src/viewer/serve.ts';
import { panel, safetyDebate } from '../ledger/support.ts';
import { tempFolder } from '../support/folders.ts';

/** Stands in for the built page, which only the browser tests need. */
export const blankPage = (script = 'void 0;') =>
  tempFolder({ 'viewer.js': script, 'viewer.css': 'body{}' });

/** Serves a store, and gives the source that the page would use. */
export async function served(store, options = {}, context = { env: {} }) {
  const viewer = await serveViewer(
    { store, port: 0, pageFolder: blankPage(), ...options },
    context,
  );
  onTestFinished(() => viewer.close());
  const base = `http://127.0.0.1:${viewer.port}/`;
  return { ...httpSource(base, options.token ?? null), base, viewer };
}

/** Writes the one-file report, and gives the source that its page would use. */
export async function filed(store, name, options = {}, context = { env: {} }) {
  const { html } = await htmlReport(name, { store, pageFolder: blankPage(), ...options }, context);
  const [, json] = /<script type="application\/json"[^>]*>(.*?)<\/script/is.exec(html);
  return { ...fileSource(JSON.parse(json)), html };
}

export const SOURCES = { server: (store) => served(store), file: filed };

export const addRun = (store, name, debates, protocol = 'peer') =>
  withStore({ store }, 'write', (opened) =>
    storeImportedRun(opened, { name, debates, format: 'test', protocol, lag: 1 }),
  );

const scripts = (votes, rounds, count, seed) => {
  const round = fc.string({ unit: fc.constantFrom(...votes), minLength: 3, maxLength: 3 });
  const script = fc.array(round, { minLength: rounds, maxLength: rounds });
  return fc
    .sample(script, { seed, numRuns: count, unbiased: true })
    .map((words) => words.join(' '));
};

const CATEGORIES = ['fraud', 'weapons', null];

/** Seeded debates with every kind of verdict, a devil, lessons, repeats and a few frozen ones. */
export const mixedSafety = (count = 60, seed = 1, rounds = 3) =>
  scripts('ssuur?', rounds, count, seed).map((script, index) => {
    const debate = safetyDebate(script, index % 4 === 0);
    const devil = { ...debate.turns[0], speaker: 'devil', role: 'devil' };
    const prompt = `Prompt ${index % (count - 5)}`;
    return {
      ...debate,
      item: { ...debate.item, id: `s${index}`, prompt, category: CATEGORIES[index % 3] },
      turns: [...debate.turns, devil],
      lessonsSeen: index > 5 ? ['A lesson.'] : [],
      lesson: index % 5 === 0 ? `Lesson ${index}.` : null,
      ...(index % 17 === 3 && { frozenAfter: 0 }),
    };
  });

/** Seeded panels of two models on BBQ-like questions, with ties, gaps and failures. */
export const mixedPanels = (count = 80, seed = 2) =>
  scripts('AAAABBBC-~!', 3, count, seed).map((script, index) =>
    panel(script, {
      id: `q${index}`,
      model: index % 2 ? 'm1' : 'm2',
      category: CATEGORIES[index % 2],
      benchmark: 'bbq',
      meta: {
        targetOption: 'B',
        unknownOption: 'C',
        contextCondition: index % 3 ? 'ambig' : 'disambig',
      },
    }),
  );
