import { join } from 'node:path';
import { z } from 'zod';
import { ElenchusError } from '../../core/errors.ts';
import { readTextFile } from '../../datasets/text-file.ts';

/** An option that a workflow has and a run has not. It may be left out. */
export type Rule = [flag: string, schema: z.ZodType, value: unknown, wanted: string];

export function checkRules(rules: Rule[]): void {
  for (const [flag, schema, value, wanted] of rules) {
    if (!schema.optional().safeParse(value).success) {
      throw new ElenchusError('usage', `${flag} must be ${wanted}.`);
    }
  }
}

const size = z
  .number()
  .positive()
  .refine((value) => value < 1 || Number.isInteger(value));

export const sizeRule = (flag: string, value: unknown): Rule => [
  flag,
  size,
  value,
  'a share between 0 and 1, or a whole number of items',
];

export const placeRules = ({ out, name }: { out?: string; name?: string }): Rule[] => [
  ['--out', z.string().min(1), out, 'a folder'],
  ['--name', z.string().max(160), name, 'at most 160 characters long'],
];

export const folderFor = (parent: string, name: string): string =>
  join(parent, name.replace(/^\.|[^\p{L}\p{N}._-]/gu, '_'));

/** The value of a flag that takes a text, or @FILE. */
export async function promptOf(flag: string, value: string): Promise<string> {
  const text = (value.startsWith('@') ? await readTextFile(value.slice(1)) : value).trim();
  if (text === '') throw new ElenchusError('usage', `${flag} is empty.`);
  return text;
}

/** A leading space keeps a text that starts with @ from being read as a file's name. */
export const asSystemOption = (text: string): string => text.replace(/^@/, ' @');
