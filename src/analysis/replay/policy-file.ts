import { z } from 'zod';
import { isRecord } from '../../core/collections.ts';
import { ElenchusError } from '../../core/errors.ts';
import { PARSERS } from '../../judges/answers/read-answer.ts';
import { TIE_RULES } from '../ledger/rules.ts';
import { PROBE_FEATURES, STUMP_FEATURES } from './features.ts';
import { FIXED_GATES } from './gates.ts';
import { POLICY_FORMAT, type Policy } from './policy.ts';

const keyOf = <Key extends string>(table: Record<Key, unknown>) =>
  z.enum(Object.keys(table) as Key[]);

/** Made when needed, since every run loads this file and few have a policy. */
const policySchema = (): z.ZodType<Policy> =>
  z
    .object({
      format: z.literal(POLICY_FORMAT),
      version: z.literal(1),
      description: z.string().optional(),
      gate: z.discriminatedUnion('kind', [
        z.object({ kind: z.literal('never') }),
        z.object({ kind: z.literal('fixed'), name: keyOf(FIXED_GATES) }),
        z.object({
          kind: z.literal('stump'),
          feature: keyOf(STUMP_FEATURES),
          comparison: z.enum(['>=', '<=']),
          threshold: z.number(),
        }),
        z.object({
          kind: z.literal('probe'),
          bias: z.number(),
          weights: z
            .array(z.number())
            .length(
              PROBE_FEATURES.length,
              `must hold one number each for ${PROBE_FEATURES.join(', ')}`,
            ),
          threshold: z.number(),
        }),
      ]),
      parser: z.enum(PARSERS).nullable().default(null),
      ties: z.enum(TIE_RULES).default('exclude'),
      flipRates: z.record(z.string(), z.record(z.string(), z.array(z.number()))).optional(),
    })
    .refine(({ gate, flipRates }) => gate.kind !== 'probe' || flipRates, {
      path: ['flipRates'],
      message: 'a probe gate needs them',
    });

export function parsePolicy(json: unknown, file: string): Policy {
  const refusal = (cause: string): ElenchusError => new ElenchusError('input', `${file}: ${cause}`);
  if (!isRecord(json) || json.format !== POLICY_FORMAT) {
    throw refusal('this is not a policy. "elenchus replay RUN --save-policy FILE" writes one.');
  }
  if (json.version !== 1) {
    throw refusal(`the policy's version is ${JSON.stringify(json.version)}; only 1 can be read.`);
  }
  const { data, error } = policySchema().safeParse(json);
  if (data) return data;
  const { path = [], message } = error.issues[0] ?? {};
  throw refusal(`${path.join('.')}: ${message}`);
}
