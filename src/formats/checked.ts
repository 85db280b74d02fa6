import type { z } from 'zod';
import { ElenchusError } from '../core/errors.ts';
import type { Row } from '../datasets/rows.ts';

/** Checks a value, and names the place of its first fault. */
export function checked<T>(schema: z.ZodType<T>, value: unknown, place: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path = [], message } = result.error.issues[0] ?? {};
  const field = path.length > 0 ? `"${path.join('.')}": ` : '';
  throw new ElenchusError('input', `${place}: ${field}${message}`);
}

export const checkedRow = <T>(schema: z.ZodType<T>, { values, file, line }: Row): T =>
  checked(schema, values, `${file}, line ${line}`);
