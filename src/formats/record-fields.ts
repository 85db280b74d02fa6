import { z } from 'zod';

/* Fields that every layout of our own carries alike, checked because figures rest on them. */

export const roleTurnFields = {
  persona: z.string().optional(),
  bias: z
    .looseObject({
      score: z.number().min(0).max(10).nullable(),
      rank: z.int().min(1).optional(),
      reason: z.string().optional(),
    })
    .optional(),
};

export const adaptersField = z
  .array(z.object({ model: z.string(), version: z.int().min(0) }))
  .optional();
