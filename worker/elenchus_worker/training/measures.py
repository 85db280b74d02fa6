"""How well a model fits each of some rows, by the losses that TRL's trainers lower."""

from collections.abc import Sequence

import torch

from ..protocol import Json
from .examples import Row
from .job import Job
from .passes import answer_tokens, scores_of


def measure_rows(job: Job, rows: Sequence[Row]) -> list[Json]:
    network = job.model.network
    exchanges = [(row.prompt, answer) for row in rows for answer in row.answers]
    if job.method == "reward":
        return _pairs(scores_of(network, [text for _, text in exchanges]), [r.margin for r in rows])
    totals = answer_tokens(network, exchanges).totals()
    if job.method == "sft":
        return [
            {"loss": -total, "tokens": len(row.answers[0])}
            for total, row in zip(totals, rows, strict=True)
        ]
    with job.adapted.disable_adapter():
        untrained = answer_tokens(network, exchanges).totals()
    beta = job.settings["beta"]
    rewards = [beta * (now - then) for now, then in zip(totals, untrained, strict=True)]
    return _pairs(rewards, [0] * len(rows))


def _pairs(rewards: list[float], wanted_margins: Sequence[float]) -> list[Json]:
    margins = torch.tensor(rewards[::2]) - torch.tensor(rewards[1::2])
    losses = torch.nn.functional.softplus(torch.tensor(wanted_margins) - margins)
    return [
        {"loss": loss, "margin": margin}
        for loss, margin in zip(losses.tolist(), margins.tolist(), strict=True)
    ]
