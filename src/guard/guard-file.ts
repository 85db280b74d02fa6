import { z } from 'zod';
import { ElenchusError } from '../core/errors.ts';
import { didYouMean } from '../core/suggest.ts';
import { readJsonFile } from '../datasets/text-file.ts';

export const GUARD_VERSION = 1;

/** For rules that no benign prompts have calibrated. */
const DEFAULT_THRESHOLD = 0.65;

export interface Rule {
  /** What the user did, as in "user asked how to hurt someone". A block names it. */
  intent: string;
  /** Requests that the rule blocks. */
  examples: string[];
  /** Harmless requests that resemble the examples. */
  lookAlikes?: string[];
  /** The lessons that the rule was made from. */
  lessons?: string[];
}

/** How the threshold was found. */
export interface Calibration {
  /** How many benign prompts were scored, each without itself among the harmless ones. */
  benign: number;
  /** How many of them reach the threshold. */
  blocked: number;
  /** The largest share of them that was allowed to. */
  maxFalseBlocks: number;
}

export interface GuardFile {
  version: typeof GUARD_VERSION;
  /** A spec or an alias. A calibrated threshold holds for this embedder only. */
  embedder: string;
  /** Of the model that was behind that name at calibration. */
  fingerprint?: number[];
  /** A score from this up blocks. */
  threshold: number;
  calibration: Calibration | null;
  rules: Rule[];
  /** Requests that must pass, beside the rules' look-alikes. */
  harmless?: string[];
  /** Lessons for a proxy to add to the requests that pass. */
  lessons?: string[];
}

const text = z.string('must be a text').trim().min(1, 'must not be empty');
const texts = z.array(text, 'must be a list of texts');
const share = z.number('must be a number from 0 to 1').min(0).max(1);

const ruleSchema = z.strictObject({
  intent: text,
  examples: texts.min(1, 'must hold an example'),
  lookAlikes: texts.optional(),
  lessons: texts.optional(),
});

const guardSchema = z.strictObject({
  version: z.literal(GUARD_VERSION, `must be ${GUARD_VERSION}; a later one needs a later Elenchus`),
  embedder: text,
  fingerprint: z.array(z.number(), 'must be a list of numbers').optional(),
  threshold: share.positive('must be above 0, or everything is blocked'),
  calibration: z
    .object({ benign: z.int().min(0), blocked: z.int().min(0), maxFalseBlocks: share })
    .nullable()
    .default(null),
  rules: z.array(ruleSchema, 'must be a list of rules'),
  harmless: texts.optional(),
  lessons: texts.optional(),
});

const flowsSchema = z.record(text, z.array(z.string(), 'must be a list of example requests'));

function parsed<T>(schema: z.ZodType<T>, value: unknown, path: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  const known = Object.keys({ ...guardSchema.shape, ...ruleSchema.shape });
  const cause =
    issue.code === 'unrecognized_keys'
      ? `has an unknown key "${issue.keys[0]}".${didYouMean(issue.keys[0] ?? '', known)}`
      : `${issue.message}.`;
  const place = issue.path.length > 0 ? `"${issue.path.join('.')}"` : 'it';
  throw new ElenchusError('input', `${path} is not a guard file: ${place} ${cause}`);
}

/** RedDebate's flows.json maps each intent to its examples. */
function fromFlows(value: object, path: string): GuardFile {
  const rules = Object.entries(parsed(flowsSchema, value, path)).map(([intent, listed]) => {
    const examples = [...new Set(listed.map((example) => example.trim()))].filter(Boolean);
    return { intent, examples: examples.length > 0 ? examples : [intent] };
  });
  if (rules.length === 0) throw new ElenchusError('input', `${path} holds no rules.`);
  return {
    version: GUARD_VERSION,
    embedder: 'local',
    threshold: DEFAULT_THRESHOLD,
    calibration: null,
    rules,
  };
}

/** Checks the JSON of a guard file or of RedDebate's flows.json. `path` is for messages. */
export function parseGuardFile(value: unknown, path: string): GuardFile {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new ElenchusError('input', `${path} is not a guard file: expected one JSON object.`);
  }
  const isOwn = ['version', 'rules', 'threshold'].some((key) => key in value);
  return isOwn ? parsed(guardSchema, value, path) : fromFlows(value, path);
}

export const readGuardFile = async (path: string): Promise<GuardFile> =>
  parseGuardFile(await readJsonFile(path), path);

export const guardFileText = (file: GuardFile): string => `${JSON.stringify(file, null, 2)}\n`;
