import type { TrainingMethod } from '../../../training/types.ts';

/** Each method's name, and the metric whose curve says most about it. */
export const METHODS: Record<TrainingMethod, { name: string; metric: string }> = {
  sft: { name: 'Supervised training', metric: 'loss' },
  reward: { name: 'Reward model', metric: 'loss' },
  ppo: { name: 'PPO', metric: 'reward' },
  dpo: { name: 'DPO', metric: 'loss' },
};
