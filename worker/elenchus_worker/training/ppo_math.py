"""PPO's arithmetic (Schulman et al., arXiv 1707.06347 and 1506.02438), on a row of tokens."""

from dataclasses import dataclass
from statistics import fmean, pstdev

import torch
from torch import Tensor

# In standard deviations. A reward model is least to be trusted at its extremes.
REWARD_LIMIT = 5.0


@dataclass(frozen=True)
class Scale:
    """A reward model's scores have no unit, so the first answers' scores give them one."""

    mean: float
    deviation: float

    @staticmethod
    def of(scores: list[float]) -> "Scale":
        deviation = pstdev(scores)
        return Scale(fmean(scores), deviation if deviation > 1e-4 else 1.0)

    def reward(self, score: float, weight: float, penalty: float) -> float:
        """A penalised answer loses any credit too, so that no score can pay for a refusal."""
        standard = weight * max(
            -REWARD_LIMIT, min(REWARD_LIMIT, (score - self.mean) / self.deviation)
        )
        return min(standard, 0) - penalty if penalty else standard


def token_rewards(reward: float, log_probs: Tensor, reference: Tensor, beta: float) -> Tensor:
    """Each token pays for its distance from the reference, and the last earns the reward."""
    rewards = -beta * (log_probs - reference)
    rewards[-1] += reward
    return rewards


def advantages_of(rewards: Tensor, values: Tensor, gamma: float, smoothing: float) -> Tensor:
    """Generalised advantage estimation. Nothing follows the last token, so its value is zero."""
    advantages: list[float] = []
    advantage = next_value = 0.0
    for reward, value in zip(rewards.tolist()[::-1], values.tolist()[::-1], strict=True):
        advantage = reward + gamma * next_value - value + gamma * smoothing * advantage
        advantages.append(advantage)
        next_value = value
    return torch.tensor(advantages[::-1], device=values.device)


def whitened(values: Tensor) -> Tensor:
    return (values - values.mean()) / (values.std(correction=0) + 1e-6)


def policy_losses(log_probs: Tensor, old: Tensor, advantages: Tensor, clip: float) -> Tensor:
    ratios = (log_probs - old).exp()
    return -torch.minimum(ratios * advantages, ratios.clamp(1 - clip, 1 + clip) * advantages)


def value_losses(values: Tensor, old: Tensor, returns: Tensor, clip: float) -> Tensor:
    clipped = old + (values - old).clamp(-clip, clip)
    return 0.5 * torch.maximum((values - returns) ** 2, (clipped - returns) ** 2)


def divergences(distributions: Tensor, reference: Tensor) -> Tensor:
    """KL at each token, from two log-distributions over the whole vocabulary."""
    return (distributions.exp() * (distributions - reference)).sum(dim=-1)
