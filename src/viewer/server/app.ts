import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { ElenchusError, messageOf } from '../../core/errors.ts';
import type { Secrets } from '../../models/secrets.ts';
import { type Act, type Ask, SourceError } from '../api/source.ts';
import { requireOwnHost, requireOwnPage } from './access.ts';
import { parseRequest, QUESTIONS, REQUESTS } from './requests.ts';
import { scrubbedJson } from './scrubbed-json.ts';
import { contentPolicy, PAGE_END, pageStart, readAsset } from './shell.ts';

export interface AppParts {
  ask: Ask;
  act: Act;
  /** Changes when the store does. */
  pulse(): Promise<string>;
  pageFolder: string;
  token: string | undefined;
  secrets: Secrets;
  onFault(message: string): void;
}

const MAX_BODY_BYTES = 2 ** 20;

const HEADERS = {
  'content-security-policy': contentPolicy({
    'script-src': "'self'",
    'style-src': "'self'",
    'connect-src': "'self'",
    'frame-ancestors': "'none'",
  }),
  'cache-control': 'no-store',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

const STATUSES: Record<string, ContentfulStatusCode> = {
  usage: 400,
  input: 400,
  token: 401,
  forbidden: 403,
  missing: 404,
  conflict: 409,
  'too-large': 413,
};

const PAGE = `${pageStart('<link rel="stylesheet" href="viewer.css">')}<script src="viewer.js"></script>${PAGE_END}`;

/** A form on another site cannot send this type, nor can a script without asking first. */
async function bodyOf({ req }: Context): Promise<unknown> {
  const isJson = /^application\/json\b/i.test(req.header('content-type') ?? '');
  const body = isJson ? await req.json().catch(() => undefined) : undefined;
  if (body !== undefined) return body;
  throw new ElenchusError('usage', 'Send a JSON body, with the type application/json.');
}

export function viewerApp({
  ask,
  act,
  pulse,
  pageFolder,
  token,
  secrets,
  onFault,
}: AppParts): Hono {
  const app = new Hono();
  const json = (c: Context, value: unknown): Response =>
    c.body(scrubbedJson(value, secrets), 200, { 'content-type': 'application/json' });

  app.use(async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    requireOwnHost(c.req.raw.headers, token);
    if (c.req.path.startsWith('/api/')) requireOwnPage(c.req.raw.headers, token);
    await next();
  });
  app.use(
    bodyLimit({
      maxSize: MAX_BODY_BYTES,
      onError() {
        throw new SourceError('too-large', 'The request is over 1 MiB.');
      },
    }),
  );

  app.get('/', (c) => c.html(PAGE));
  for (const [name, type] of [
    ['viewer.js', 'text/javascript'],
    ['viewer.css', 'text/css'],
  ] as const) {
    const headers = { 'content-type': `${type}; charset=utf-8` };
    app.get(`/${name}`, async (c) => c.body(await readAsset(pageFolder, name), 200, headers));
  }

  app.post('/api/pulse', async (c) => json(c, await pulse()));
  app.post('/api/ask/:name', async (c) => {
    const [name, question] = parseRequest(QUESTIONS, c.req.param('name'), await bodyOf(c));
    return json(c, await ask(name, question, c.req.raw.signal));
  });
  app.post('/api/act/:name', async (c) => {
    const [name, request] = parseRequest(REQUESTS, c.req.param('name'), await bodyOf(c));
    return json(c, await act(name, request));
  });

  app.notFound((c) =>
    c.json({ error: { code: 'missing', message: 'There is nothing here.' } }, 404),
  );
  app.onError((error, c) => {
    const message = secrets.scrubError(messageOf(error));
    const isKnown = error instanceof ElenchusError || error instanceof SourceError;
    if (!isKnown && !c.req.raw.signal.aborted) onFault(message);
    const code = isKnown ? error.code : 'internal';
    return c.json({ error: { code, message } }, STATUSES[code] ?? 500);
  });
  return app;
}
