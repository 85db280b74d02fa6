import type { Item } from '../../core/records.ts';
import type { RunSettings } from '../../runs/planning/settings.ts';
import type { Store } from '../../store/store.ts';
import type { Caps } from '../staged/runner.ts';
import type { Answer, DebiasResult, TopicSplit } from './shapes.ts';

export const DEBIAS_KIND = 'debias';
export const ANSWERS_KIND = 'debias-answers';

/** What a debias keeps between attempts. It is saved after every step. */
export interface DebiasRecord {
  settings: { debates: RunSettings; own: Record<string, unknown> };
  caps: Caps;
  topics?: TopicSplit<Item>;
  /** The hash of each trained adapter's weights, by its folder. */
  adapters: Record<string, string>;
  result: DebiasResult;
}

export interface AnswerSheet {
  answers: Answer[];
  /** How often the judge has gone through them. */
  passes: number;
}

/** Iteration 0 is the untrained model. */
export type Sitting = 'test' | `validation-${number}`;

export const debiasLock = (name: string): string => `debias:${name}`;

export const findDebias = (store: Store, name: string): Promise<DebiasRecord | null> =>
  store.documents.get<DebiasRecord>(DEBIAS_KIND, name);

export const sheetName = ({ id }: DebiasResult, sitting: Sitting): string => `${id}/${sitting}`;

export const findAnswers = (
  store: Store,
  result: DebiasResult,
  sitting: Sitting,
): Promise<AnswerSheet | null> => store.documents.get(ANSWERS_KIND, sheetName(result, sitting));
