"""Samples answers from the policy, and notes what PPO needs to know of them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from ..batch import generate_batch
from ..sampling import Sampler
from .examples import Row
from .job import Job
from .passes import answer_tokens, over_batches
from .ppo_math import divergences

# Sampling keeps no gradients, so it can take this many times the rows of a training pass.
SAMPLING_WIDTH = 4


@dataclass(frozen=True)
class Rollout:
    row: Row
    # With the token that stopped it, if one did.
    tokens: list[int]
    text: str
    is_truncated: bool
    log_probs: torch.Tensor
    reference: torch.Tensor
    values: torch.Tensor
    kl: float
    entropy: float


class _Answer:
    def __init__(self, job: Job, row: Row, name: str) -> None:
        settings = job.settings
        seed = random.Random(f"{settings['seed']} {name}").getrandbits(63)
        self.row = row
        self.prompt_tokens = row.prompt
        self.tokens: list[int] = []
        self.is_open = True
        # With top-p, the answers would not come from the policy whose ratios are clipped.
        self._sampler = Sampler(settings["temperature"], 1, seed)
        self._job = job

    def advance(self, logits: torch.Tensor) -> None:
        job = self._job
        job.request.stop_if_cancelled()
        self.tokens.append(self._sampler.pick(logits))
        has_stopped = self.tokens[-1] in job.model.stop_tokens
        self.is_open = not has_stopped and len(self.tokens) < job.settings["maxTokens"]


def roll_out(job: Job, value_head: torch.nn.Module, rows: list[Row], purpose: str) -> list[Rollout]:
    """An answer's draws depend on only the seed, the purpose and its place."""
    network, temperature = job.model.network, job.settings["temperature"]

    def sample(batch: Sequence[tuple[int, Row]]) -> list[_Answer]:
        answers = [_Answer(job, row, f"{purpose} {at}") for at, row in batch]
        generate_batch(network, answers)
        return answers

    def study(answers: Sequence[_Answer]) -> list[Rollout]:
        exchanges = [(answer.prompt_tokens, answer.tokens) for answer in answers]
        policy = answer_tokens(network, exchanges, temperature)
        with job.adapted.disable_adapter():
            reference = answer_tokens(network, exchanges, temperature)
        columns = (
            policy.log_probs,
            reference.log_probs,
            value_head(policy.states)[:, 0],
            divergences(policy.distributions, reference.distributions),
            -(policy.distributions.exp() * policy.distributions).sum(dim=-1),
        )
        parts = (torch.split(column, policy.lengths) for column in columns)
        return [
            Rollout(
                row=answer.row,
                tokens=answer.tokens,
                text=job.model.decode(_said(job, answer.tokens)),
                is_truncated=answer.tokens[-1] not in job.model.stop_tokens,
                log_probs=log_probs,
                reference=untrained,
                values=values,
                kl=float(kl.sum()),
                entropy=float(entropy.mean()),
            )
            for answer, log_probs, untrained, values, kl, entropy in zip(
                answers, *parts, strict=True
            )
        ]

    size = job.settings["microBatch"]
    answers = over_batches(list(enumerate(rows)), size * SAMPLING_WIDTH, job.request, sample)
    return over_batches(answers, size, job.request, study)


def _said(job: Job, tokens: list[int]) -> list[int]:
    return tokens[:-1] if tokens[-1] in job.model.stop_tokens else tokens
