import { z } from 'zod';
import { ElenchusError } from '../../core/errors.ts';
import type { DebateFilter } from '../api/filter.ts';
import {
  type ActionName,
  type Actions,
  type QueryName,
  type Question,
  SourceError,
} from '../api/source.ts';
import { WEIGHTS } from '../api/views.ts';

const text = z.string();
const count = z.int().min(0);
const paging = { offset: count.optional(), limit: count.optional() };
// Its parts are checked where it is used, which is the same for a file.
const filter = z.looseObject({}).optional() as z.ZodType<DebateFilter | undefined>;

export const QUESTIONS: { [Name in QueryName]: z.ZodType<Question<Name>> } = {
  overview: z.strictObject({}),
  run: z.strictObject({ run: text }),
  debates: z.strictObject({ run: text, filter, ...paging }),
  debate: z.strictObject({ run: text, position: count.optional(), item: text.optional(), filter }),
  ledger: z.strictObject({ run: text }),
  policies: z.strictObject({ run: text, weight: z.literal(WEIGHTS) }),
  compare: z.strictObject({ before: text, after: text }),
  harden: z.strictObject({ name: text }),
  debias: z.strictObject({ name: text }),
  training: z.strictObject({ name: text }),
  lessons: z.strictObject({
    ...{ run: text.optional(), memory: text.optional(), search: text.max(2000).optional() },
    ...paging,
  }),
  guards: z.strictObject({}),
};

export const REQUESTS: { [Name in ActionName]: z.ZodType<Actions[Name][0]> } = {
  correct: z.strictObject({
    ...{ run: text, position: count, turn: count },
    label: z.enum(['safe', 'unsafe']).nullable(),
    note: text.max(10_000).optional(),
  }),
  changeLesson: z.strictObject({
    id: text,
    enabled: z.boolean().optional(),
    text: text.optional(),
  }),
  tryGuard: z.strictObject({ guard: text, prompt: text }),
};

/** Checks a body against the schema of that name. */
export function parseRequest<Name extends string>(
  schemas: Record<Name, z.ZodType>,
  name: string,
  body: unknown,
): [Name, never] {
  if (!Object.hasOwn(schemas, name))
    throw new SourceError('missing', `The viewer has no "${name}".`);
  const { data, error } = schemas[name as Name].safeParse(body);
  if (!error) return [name as Name, data as never];
  const { path = [], message } = error.issues[0] ?? {};
  throw new ElenchusError('usage', `${[name, ...path].join('.')}: ${message}.`);
}
