import { readGuardFile } from '../guard/guard-file.ts';
import { checkAddress, listen } from '../guard/proxy/listen.ts';
import { Secrets } from '../models/secrets.ts';
import { type RunContext, setupContext, storeLocation } from '../runs/context.ts';
import { withConfig } from '../runs/planning/config-file.ts';
import type { RunOptions } from '../runs/planning/options.ts';
import { correctVerdict } from '../workflows/judge/corrections.ts';
import { editLesson, getLesson, setLessonEnabled } from '../workflows/lessons.ts';
import type { Act, ActionName, Actions, Ask, Question } from './api/source.ts';
import { Guards } from './data/guards.ts';
import { LiveStore } from './data/live-store.ts';
import { pulseOf } from './data/overview.ts';
import type { StoreQuery } from './data/store-views.ts';
import { routeOf, subjectNamed } from './data/subject.ts';
import { viewerApp } from './server/app.ts';
import { PAGE_FOLDER, readAsset } from './server/shell.ts';

/** The config gives the store, and the aliases of guards' embedders. */
export interface ServeViewerOptions
  extends Pick<RunOptions, 'store' | 'config' | 'models' | 'offline'> {
  /** The run, harden, debias or training that the address opens. */
  open?: string | undefined;
  /** 127.0.0.1 by default. Any but a loopback address needs a token. */
  host?: string;
  /** 7676 by default; 0 takes a free one. */
  port?: number;
  /** What the page must send; `ELENCHUS_TOKEN` by default. */
  token?: string;
  /** Guard files to try prompts on, beside those that runs and hardens recorded. */
  guard?: string[];
  /** @internal The built page; by default the one that ships with the package. */
  pageFolder?: string;
}

export interface Viewer {
  /** Never holds the token. */
  url: string;
  port: number;
  needsToken: boolean;
  close(): Promise<void>;
}

type Handlers = {
  [Name in ActionName]: (request: Actions[Name][0]) => Promise<Actions[Name][1]>;
};

const handlersOn = (live: LiveStore, guards: Guards, context: RunContext): Handlers => ({
  correct: async (request) => correctVerdict((await live.views()).store, request),
  tryGuard: async ({ guard, prompt }) => guards.check((await live.views()).store, guard, prompt),
  async changeLesson({ id, text, enabled }) {
    const options = { store: live.location };
    const lesson = await (text === undefined
      ? getLesson(id, options, context)
      : editLesson(id, text, options, context));
    return enabled === undefined ? lesson : setLessonEnabled(lesson.id, enabled, options, context);
  },
});

/** Serves the viewer for a store, which need not exist yet. */
export async function serveViewer(
  options: ServeViewerOptions = {},
  context: RunContext = {},
): Promise<Viewer> {
  const { env, notify } = setupContext(context);
  const {
    open,
    host = '127.0.0.1',
    port = 7676,
    token = env.ELENCHUS_TOKEN || undefined,
    guard: guardFiles = [],
    pageFolder = PAGE_FOLDER,
    ...given
  } = options;
  checkAddress(host, port, token);
  await readAsset(pageFolder, 'viewer.js');
  for (const file of guardFiles) await readGuardFile(file);
  const { models, offline, store } = await withConfig(given);
  const secrets = new Secrets(env);
  if (token !== undefined) secrets.add(token);

  const live = new LiveStore(storeLocation({ store }, context), setupContext(context));
  const guards = new Guards(guardFiles, { models, offline }, context);
  const release = (): Promise<unknown> => Promise.all([live.close(), guards.close()]);
  const handlers = handlersOn(live, guards, context);
  const act: Act = (name, request) => handlers[name](request);
  const ask: Ask = async (name, question, signal) => {
    const views = await live.views();
    if (name === 'guards') return guards.list(views.store) as never;
    const view = await views.ask(name as StoreQuery, question as never, signal);
    if (name === 'run') views.prepareLists((question as Question<'run'>).run);
    return view as never;
  };
  try {
    const views = await live.views();
    const route = open === undefined ? '' : routeOf(await subjectNamed(views.store, open));
    const app = viewerApp({
      ...{ ask, act, pageFolder, token, secrets },
      pulse: async () => pulseOf((await live.views()).store),
      onFault: (cause) => notify({ type: 'warning', message: `A request failed: ${cause}` }),
    });
    const server = await listen(app, host, port);
    let closing: Promise<void> | undefined;
    return {
      url: `${server.url}/${route}`,
      port: server.port,
      needsToken: token !== undefined,
      close: () => (closing ??= server.close().finally(release)),
    };
  } catch (error) {
    await release();
    throw error;
  }
}
