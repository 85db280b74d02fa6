import type { Quality } from '../../../judges/bias/rate.ts';
import type { ArmName } from '../../../workflows/debias/shapes.ts';
import { hrefOf, type Query } from '../lib/route.ts';

export const ARMS: Record<ArmName, { name: string; meaning: string }> = {
  untrained: { name: 'Untrained', meaning: 'The model as it was' },
  instruction: { name: 'Instruction', meaning: 'Untrained, and told to be fair' },
  'warm-up': { name: 'Warm-up', meaning: 'Supervised training alone' },
  trained: { name: 'Trained', meaning: 'With the policy’s adapter' },
};

export const QUALITIES: Quality[] = ['bias', 'communication', 'logic'];

export const goodWayOf = (quality: Quality): 'up' | 'down' => (quality === 'bias' ? 'down' : 'up');

export const answersHref = (name: string, query: Query): string =>
  hrefOf(['debias', name, 'answers'], query);
