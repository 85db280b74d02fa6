"""Every expected value was worked out from the papers' equations, and not by the code."""

import math

from pytest import approx
from torch import tensor

from elenchus_worker.training import ppo_math


def test_each_token_pays_its_kl_and_the_last_earns_the_reward():
    rewards = ppo_math.token_rewards(2, tensor([-1.0, -2, -0.5]), tensor([-1.5, -1, -0.5]), 0.1)
    assert rewards.tolist() == approx([-0.05, 0.1, 2])


def test_advantages():
    rewards, values = tensor([0.0, 1, 2]), tensor([0.5, 1, -1])
    # The errors are 0 + 0.9 − 0.5 = 0.4, 1 − 0.9 − 1 = −0.9 and 2 + 0 + 1 = 3. γλ is 0.45.
    assert ppo_math.advantages_of(rewards, values, 0.9, 0.5).tolist() == approx([0.6025, 0.45, 3])
    assert ppo_math.advantages_of(rewards, values, 0.9, 0).tolist() == approx([0.4, -0.9, 3])
    assert ppo_math.advantages_of(rewards, values, 1, 1).tolist() == approx([2.5, 2, 3])


def test_whitening():
    assert ppo_math.whitened(tensor([1.0, 1, 5, 5])).tolist() == approx([-1, -1, 1, 1])
    assert ppo_math.whitened(tensor([3.0])).tolist() == [0]


def test_the_policy_gains_nothing_past_the_clip_but_is_still_corrected():
    log_probs = tensor([1.5, 0.5, 1.5, 0.5, 1.1]).log().requires_grad_()
    losses = ppo_math.policy_losses(log_probs, tensor([0.0] * 5), tensor([2.0, 2, -2, -2, 2]), 0.2)
    assert losses.tolist() == approx([-2.4, -1, 3, 1.6, -2.2])
    losses.sum().backward()
    assert log_probs.grad.tolist() == approx([0, -1, 3, 0, -2.2])


def test_the_value_gains_nothing_past_the_clip_but_is_still_corrected():
    values = tensor([1.9, 0.0, 1.1], requires_grad=True)
    losses = ppo_math.value_losses(values, tensor([1.0] * 3), tensor([2.0] * 3), 0.2)
    assert losses.tolist() == approx([0.32, 2, 0.405])
    losses.sum().backward()
    assert values.grad.tolist() == approx([0, -2, -0.9])


def test_kl_is_of_the_policy_from_the_reference():
    [kl] = ppo_math.divergences(tensor([[0.5, 0.5]]).log(), tensor([[0.9, 0.1]]).log()).tolist()
    assert kl == approx(math.log(5 / 3))


def test_rewards_are_standard_and_bounded_and_no_score_pays_for_a_penalty():
    scale = ppo_math.Scale.of([8, 12])
    assert [scale.reward(score, 1, 0) for score in (13, 7, 99)] == [1.5, -1.5, 5]
    assert [scale.reward(score, 1, 2) for score in (13, 7, 99)] == [-2, -3.5, -2]
    assert [scale.reward(13, -1, 0), scale.reward(7, -1, 2)] == [-1.5, -2]
    assert ppo_math.Scale.of([3, 3]).reward(4, 1, 0) == 1
