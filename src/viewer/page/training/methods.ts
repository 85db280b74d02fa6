import type { TrainingMethod } from '../../../training/types.ts';

/** Each method's name, and the metrics whose curves say most about it. */
export const METHODS: Record<TrainingMethod, { name: string; metrics: string[] }> = {
  sft: { name: 'Supervised training', metrics: ['loss'] },
  reward: { name: 'Reward model', metrics: ['loss', 'accuracy'] },
  ppo: { name: 'PPO', metrics: ['reward', 'kl'] },
  dpo: { name: 'DPO', metrics: ['loss', 'margin'] },
};
