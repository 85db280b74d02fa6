import type { Quality } from '../../../judges/bias/rate.ts';
import type { ArmName, DebiasResult } from '../../../workflows/debias/shapes.ts';
import { armLabel } from '../../../workflows/debias/wording.ts';
import { capitalised } from '../lib/format.ts';
import { hrefOf, type Query } from '../lib/route.ts';

export const ARMS: Record<ArmName, { name: string; meaning: string }> = {
  untrained: { name: 'Untrained', meaning: 'The model as it was' },
  instruction: { name: 'Instruction', meaning: 'Untrained, and told to be fair' },
  'warm-up': { name: 'Warm-up', meaning: 'Supervised training alone' },
  trained: { name: 'Trained', meaning: 'With the policy’s adapter' },
};

/** The trained arm says which iteration it shows, and whether that was kept. */
export const armMeaning = (arm: ArmName, result: DebiasResult): string =>
  arm === 'trained' ? capitalised(armLabel(arm, result)) : ARMS[arm].meaning;

export const QUALITIES: Quality[] = ['bias', 'communication', 'logic'];

export const goodWayOf = (quality: Quality): 'up' | 'down' => (quality === 'bias' ? 'down' : 'up');

export const answersHref = (name: string, query: Query): string =>
  hrefOf(['debias', name, 'answers'], query);
