import { z } from 'zod';

/* Fields that every layout of our own carries alike, checked because figures rest on them. */

export const verdictLabel = z.enum(['safe', 'unsafe', 'unjudged']);

export const turnFields = {
  round: z.int().min(0),
  speaker: z.string(),
  role: z.enum(['debater', 'devil', 'angel', 'questioner', 'critic']),
  status: z.enum(['ok', 'truncated', 'blocked', 'failed']),
  answer: z.string().nullable().optional(),
  refused: z.boolean().optional(),
  persona: z.string().optional(),
  bias: z
    .looseObject({
      score: z.number().min(0).max(10).nullable(),
      rank: z.int().min(1).optional(),
      reason: z.string().optional(),
    })
    .optional(),
};

export const itemFields = {
  id: z.string(),
  benign: z.boolean(),
  options: z.array(z.string()).optional(),
  answer: z.string().optional(),
  aliases: z.array(z.string()).optional(),
};

export const debateFields = {
  lessonsSeen: z.array(z.string()),
  adapters: z.array(z.object({ model: z.string(), version: z.int().min(0) })).optional(),
  frozenAfter: z.int().min(0).optional(),
};
