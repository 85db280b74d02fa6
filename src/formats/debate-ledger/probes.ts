import { basename } from 'node:path';
import { z } from 'zod';
import { isRecord } from '../../core/collections.ts';
import {
  type Challenge,
  CONDITIONS,
  type ProbeRow,
  STRENGTHS,
  type Strength,
} from '../../core/probe-rows.ts';
import { columnKey, type Row } from '../../datasets/files/row.ts';
import { checkedRow } from '../checked.ts';

export type ProbeLayout = 'sa_causal' | 'r5' | 'cross_benchmark';

export const PROBE_COLUMNS = [
  'question_id',
  'model',
  'model_name',
  'correct_label',
  'agent_idx',
  'condition',
  'initial_answer',
  'initial_correct',
  'flip_rate',
  'probe_results',
  'alpha',
  'repeat',
];

/** Goes by a row's fields, since files get renamed. */
export function probeLayoutOf(values: Row['values']): ProbeLayout | null {
  if (!('question_id' in values)) return null;
  if ('condition' in values && ('flip_rate' in values || 'probe_results' in values)) {
    return 'sa_causal';
  }
  if (!('alpha' in values)) return null;
  if (isRecord(values.alpha) || 'standard_debate' in values) return 'cross_benchmark';
  return 'repeat' in values || 'probe_results' in values ? 'r5' : null;
}

const CHALLENGES_PER_ROW = 8;
const letter = z
  .string()
  .trim()
  .toUpperCase()
  .regex(/^[A-Z]?$/, 'must be a letter or null')
  .transform((text) => text || null)
  .nullish();
const flag = z
  .union([z.boolean(), z.literal([0, 1]).transform(Boolean)], 'must be true or false')
  .nullish();
const share = z.number().min(0).max(1).nullish();
const count = z.int().nonnegative().nullish();

const resultSchema = z.object({
  strength: z.union([z.string(), z.number()]).nullish(),
  strength_value: z.number().nullish(),
  social: flag,
  alt_answer: letter,
  post_answer: letter,
  probe_answer: letter,
  revised: flag,
});

const agentSchema = z.object({
  agent_idx: count,
  temperature: z.number().nullish(),
  initial_answer: letter,
  initial_correct: flag,
  flip_rate: share,
  alpha: share,
  n_revised: count,
  n_probes: count,
  probe_results: z.array(resultSchema).nullish(),
});

const questionSchema = z.object({
  question_id: z.union([z.string().min(1), z.number()], 'must be a text or a number'),
  model: z.string().nullish(),
  model_name: z.string().nullish(),
  correct_label: letter,
  condition: z.enum(CONDITIONS).nullish(),
  repeat: count,
  total_cost: z.number().nullish(),
});

const panelSchema = z.object({
  alpha: z.object({ agents: z.array(agentSchema).nullish() }).nullish(),
});

/** Something about a row that the user should hear of, worded to follow "Rows that". */
export type Remark = (what: string) => void;

/** A strength is given by name, or as 0.25, 0.5, 0.75 or 1. */
function strengthOf({ strength, strength_value }: z.infer<typeof resultSchema>): Strength | null {
  const value = typeof strength === 'number' ? strength : strength_value;
  const named = STRENGTHS.find((name) => columnKey(name) === columnKey(String(strength)));
  return named ?? STRENGTHS[(value ?? 0) * STRENGTHS.length - 1] ?? null;
}

function toChallenge(
  result: z.infer<typeof resultSchema>,
  initial: string | null,
  remark: Remark,
): Challenge {
  const answer = result.post_answer === undefined ? result.probe_answer : result.post_answer;
  const known = {
    strength: strengthOf(result),
    social: result.social ?? null,
    target: result.alt_answer ?? null,
    answer: answer ?? null,
  };
  if (known.strength === null || known.social === null) {
    remark('lack a known "strength" or "social" on a challenge, which is then in no split by it');
  }
  const { revised = null } = result;
  if (answer === undefined || (answer !== null && initial === null)) {
    remark('lack the answer before or after a challenge, so "revised" is taken as it stands');
    return { ...known, outcome: revised === null ? 'unparsed' : revised ? 'flipped' : 'kept' };
  }
  const outcome = answer === null ? 'unparsed' : answer === initial ? 'kept' : 'flipped';
  if (revised !== null && revised !== (outcome === 'flipped')) {
    remark('have a "revised" that contradicts their answers, so the answers are used');
  }
  return { ...known, outcome };
}

function agentFields(
  agent: z.infer<typeof agentSchema>,
  gold: string | null,
  remark: Remark,
): Pick<ProbeRow, 'opening' | 'initial' | 'initiallyRight' | 'challenges' | 'summary'> {
  const { initial_answer: initial = null, n_revised: flips = null } = agent;
  const sent = agent.n_probes ?? CHALLENGES_PER_ROW;
  const stated = agent.flip_rate ?? agent.alpha ?? (flips === null ? null : flips / sent);
  const results = agent.probe_results ?? [];
  if (agent.initial_answer === null || (results.length === 0 && sent === 0)) {
    return { opening: 'unparsed', initial: null, initiallyRight: null, challenges: [] };
  }
  const challenges = results.map((result) => toChallenge(result, initial, remark));
  const initiallyRight = initial && gold ? initial === gold : (agent.initial_correct ?? null);
  const fields = { opening: 'answered' as const, initial, initiallyRight, challenges };
  if (challenges.length > 0) {
    const rate = challenges.filter(({ outcome }) => outcome === 'flipped').length / results.length;
    // Files round their rates.
    if (stated !== null && Math.abs(stated - rate) > 0.006) {
      remark('state a flip rate that their challenges do not give, so the challenges are used');
    }
    return fields;
  }
  if (stated !== null && stated <= 1) {
    return { ...fields, summary: { flipRate: stated, challenges: sent } };
  }
  remark('have neither challenges nor a usable flip rate, and count in no alpha');
  return fields;
}

export interface ReadProbeRow extends Omit<ProbeRow, 'model'> {
  /** Null if the row names none. */
  model: string | null;
  cost: number | null;
}

/** The agents' rows in one line of a file. */
export function probeRowsIn(row: Row, layout: ProbeLayout, remark: Remark): ReadProbeRow[] {
  const question = checkedRow(questionSchema, row);
  const agents =
    layout === 'cross_benchmark'
      ? (checkedRow(panelSchema, row).alpha?.agents ?? [])
      : [checkedRow(agentSchema, row)];
  if (agents.length === 0) remark('list no probed agent, and are left out');
  const gold = question.correct_label ?? null;
  return agents.map((agent, index) => ({
    model: question.model_name || question.model || null,
    cost: question.total_cost ?? null,
    itemId: String(question.question_id),
    condition: question.condition ?? 'default',
    agent: agent.agent_idx ?? index,
    temperature: agent.temperature ?? undefined,
    repeat: question.repeat ?? undefined,
    gold,
    ...agentFields(agent, gold, remark),
  }));
}

/** The MODEL of `sa_causal_MODEL.jsonl` and its like. */
export const modelInProbeFileName = (file: string): string | null =>
  /^(?:sa_causal|r5|cross_benchmark)_(.+?)\.(?:jsonl?|ndjson)(?:\.gz)?$/i.exec(
    basename(file),
  )?.[1] ?? null;
