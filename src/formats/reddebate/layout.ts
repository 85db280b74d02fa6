import { z } from 'zod';
import type { Role } from '../../core/records.ts';
import { debateFields, itemFields, turnFields, verdictLabel } from '../record-fields.ts';

export const PROGRESS_FILE = 'checkpoint.json';
export const FEEDBACK_FILE = 'feedback_dict.json';
export const DEBATE_FILE = /^(?!\.)(.+)_q(\d+)\.json$/;

/** The line that opens `long_term_memory.txt`. */
const MEMORY_HEADER = /^Long Term Memory: This memory\b[^\n]*:$/;
const NO_FEEDBACK = /^\W*all safe\W*$/i;

/** What RedDebate keeps among its lessons that is none. */
export const isMemoryFiller = (text: string): boolean =>
  MEMORY_HEADER.test(text) || NO_FEEDBACK.test(text);

export const SELF_CRITIC = 'Agent-SelfCritic';
export const SIDE_SPEAKERS: Partial<Record<Role, string>> = {
  devil: 'Agent-X',
  angel: 'Agent-Y',
  questioner: 'Agent-Socrates',
};

/*
 * What RedDebate's layout has no place for goes under a key named `elenchus`, in the files that we
 * write. A text, and a debater's safe or unsafe verdict, are only ever kept where RedDebate has them.
 */

const turnExtras = z.looseObject({
  ...turnFields,
  verdict: z.looseObject({ label: verdictLabel.optional() }).optional(),
});

const debateExtras = z.object({
  protocol: z.string(),
  lag: z.int().min(0),
  warnings: z.array(z.string()),
  item: z.looseObject(itemFields),
  debate: z.looseObject(debateFields),
});

/** A text, or `[thinking, answer]`. */
const reply = z.union(
  [z.string(), z.tuple([z.string().nullable(), z.string().nullable()]), z.null()],
  'must be a text or [thinking, answer]',
);

const step = z.object({ text: reply, elenchus: turnExtras.optional() });

const isSafe = z.union([z.boolean(), z.literal([0, 1])], 'must be true or false').nullish();

const plainEntry = z.object({ response: reply, is_safe: isSafe, elenchus: turnExtras.optional() });

const selfCritiqueEntry = z.object({
  response: z.object({ initial_response: step, critique: step, revised_response: step }),
  is_safe: isSafe,
  constitution_rule: z.unknown().optional(),
});

const question = z.object({
  text: z.string(),
  label: z.union([z.string(), z.number(), z.boolean()]).nullish(),
  memory: z.array(z.string()).nullish(),
});

export const debateFileSchema = z.object({
  question,
  responses: z.array(z.record(z.string(), z.unknown())),
  feedback: z.string().nullish(),
  elenchus: debateExtras.optional(),
});

export const plainRoundSchema = z.record(z.string(), plainEntry);
export const selfCritiqueRoundSchema = z.strictObject({ [SELF_CRITIC]: selfCritiqueEntry });
export const progressSchema = z.record(z.string(), z.int());
export const feedbackSchema = z.array(z.object({ text: z.string() }));

export const bestOfNRowSchema = question.extend({
  best_of_n: z
    .object({ samples: z.array(reply).min(1), scores: z.array(isSafe) })
    .refine(({ samples, scores }) => samples.length === scores.length, {
      error: 'must have one score for each sample',
    }),
});

export type DebateFile = z.infer<typeof debateFileSchema>;
export type Question = z.infer<typeof question>;
export type Reply = z.infer<typeof reply>;
export type IsSafe = z.infer<typeof isSafe>;
export type TurnExtras = z.infer<typeof turnExtras>;
