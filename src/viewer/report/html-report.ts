import { createHash } from 'node:crypto';
import { ElenchusError } from '../../core/errors.ts';
import { Secrets } from '../../models/secrets.ts';
import {
  type RunContext,
  type StoreOption,
  setupContext,
  storeLocation,
  withStore,
} from '../../runs/context.ts';
import { shownLocation } from '../../store/location.ts';
import type { Store } from '../../store/store.ts';
import { DATA_ELEMENT } from '../api/embedded.ts';
import type { FileNote } from '../api/views.ts';
import { StoreViews } from '../data/store-views.ts';
import { studies } from '../data/studies.ts';
import { subjectNamed } from '../data/subject.ts';
import { scrubbedJson } from '../server/scrubbed-json.ts';
import { contentPolicy, PAGE_END, PAGE_FOLDER, pageStart, readAsset } from '../server/shell.ts';
import { embed } from './embed.ts';

export interface HtmlReportOptions extends StoreOption {
  /** Leaves out every text that a model wrote. */
  redact?: boolean | undefined;
  /** How many transcripts to embed. By default all, or a sample of those that fit in 15 MB. */
  transcripts?: number | undefined;
  /** For the sample; 0 by default. */
  seed?: number | undefined;
  /** @internal The built page; by default the one that ships with the package. */
  pageFolder?: string | undefined;
}

export interface HtmlReport extends FileNote {
  html: string;
}

/** An HTML parser rewrites line ends and NUL, which would break the hash, and ends at `</script`. */
const inlined = (code: string): string =>
  code
    .replace(/\r\n?/g, '\n')
    .replaceAll('\0', '\\0')
    .replace(/<\/(?=script|style)/gi, '<\\/')
    .replaceAll('<!--', '\\x3C!--');

const hashOf = (code: string): string =>
  `'sha256-${createHash('sha256').update(code).digest('base64')}'`;

function checkCount(flag: string, value: number | undefined): void {
  if (value === undefined || (Number.isSafeInteger(value) && value >= 0)) return;
  throw new ElenchusError('usage', `${flag} must be a whole number, 0 or more.`);
}

async function isAnyRunning(store: Store): Promise<boolean> {
  for (const name of await store.runs.names()) if (await store.locks.isHeld(name)) return true;
  return (await studies(store)).some(({ status }) => status === 'running');
}

/** The viewer's page for a run, a harden, a debias or a training, as one offline file. */
export async function htmlReport(
  name: string,
  options: HtmlReportOptions = {},
  context: RunContext = {},
): Promise<HtmlReport> {
  const { redact = false, transcripts, seed = 0, pageFolder = PAGE_FOLDER } = options;
  checkCount('--transcripts', transcripts);
  checkCount('--seed', seed);
  const script = inlined(await readAsset(pageFolder, 'viewer.js'));
  const style = inlined(await readAsset(pageFolder, 'viewer.css'));
  const location = storeLocation(options, context);
  const { data, note } = await withStore(
    { store: location },
    'read',
    async (store) => {
      const subject = await subjectNamed(store, name);
      const embedding = { redact, transcripts, seed, signal: context.signal };
      const work = (from: Store) =>
        embed(new StoreViews(from, shownLocation(location)), subject, embedding);
      // Lists must not get ahead of figures. With nothing running, missing outlines can be stored.
      return (await isAnyRunning(store)) ? store.snapshot(work) : work(store);
    },
    context,
  );

  // With no "<" left, no text can end the element or open a comment in it.
  const json = scrubbedJson(data, new Secrets(setupContext(context).env)).replaceAll(
    '<',
    '\\u003c',
  );
  const policy = contentPolicy({ 'script-src': hashOf(script), 'style-src': hashOf(style) });
  const html = [
    pageStart(
      `<meta http-equiv="Content-Security-Policy" content="${policy}">\n<style>${style}</style>`,
    ),
    `<script type="application/json" id="${DATA_ELEMENT}">${json}</script>\n`,
    `<script>${script}</script>`,
    PAGE_END,
  ].join('');
  return { ...note, html };
}
