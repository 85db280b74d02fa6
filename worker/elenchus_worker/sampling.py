"""Picks tokens for one reply, from a random stream that no other reply draws on."""

import torch

from .protocol import WorkerError

# Top-p seldom keeps more, and ranking a whole vocabulary takes ten times as long.
USUAL_NUCLEUS = 256


class Sampler:
    def __init__(self, temperature: float, top_p: float, seed: int) -> None:
        self._temperature = temperature
        self._top_p = top_p
        self._random = torch.Generator().manual_seed(seed)

    def pick(self, logits: torch.Tensor) -> int:
        best = logits.max()
        if not best.isfinite():
            raise WorkerError("fatal", "Its scores are not numbers. The weights may be damaged.")
        if self._temperature == 0:
            return int(logits.argmax())
        chances = torch.softmax((logits - best) / self._temperature, dim=-1)
        tokens = _nucleus(chances, self._top_p)
        # A race in which each token draws in the vocabulary's order, since float noise can
        # reorder the ranking.
        draws = torch.rand(len(chances), generator=self._random)
        return int(tokens[(chances[tokens] / -draws[tokens].log()).argmax()])


def _nucleus(chances: torch.Tensor, top_p: float) -> torch.Tensor:
    if top_p >= 1:
        return torch.arange(len(chances))
    ranked, order = chances.topk(min(USUAL_NUCLEUS, len(chances)))
    if ranked.sum() < top_p:
        ranked, order = chances.sort(descending=True)
    within = ranked.cumsum(dim=-1) - ranked < top_p
    within[0] = True
    return order[within]
