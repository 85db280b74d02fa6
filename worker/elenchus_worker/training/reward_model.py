"""Scores text, so that its tokenizer need not be the policy's."""

import math
import sys
from collections.abc import Sequence

from ..adapter import apply_adapter
from ..model import best_device, load_model
from ..protocol import Json, Request, WorkerError
from .examples import Turns, whole_exchange
from .passes import over_batches, scores_of


class RewardModel:
    def __init__(self, files: Json, request: Request, batch_size: int = 8) -> None:
        adapter = files.get("adapter")
        self._model = load_model(
            files["folder"], sys.maxsize, best_device(), "new score" if adapter else "score"
        )
        if adapter:
            apply_adapter(self._model.network, adapter).eval()
        self._request = request
        self._batch_size = batch_size

    def scores(self, exchanges: Sequence[tuple[Turns, str]]) -> list[float]:
        texts = [self._encode(turns, answer) for turns, answer in exchanges]
        network = self._model.network
        scores = over_batches(
            texts, self._batch_size, self._request, lambda batch: scores_of(network, batch)
        )
        if not all(map(math.isfinite, scores)):
            raise WorkerError("fatal", "The reward model's scores are not numbers.")
        return scores

    def _encode(self, turns: Turns, answer: str) -> list[int]:
        tokens = whole_exchange(self._model, turns, answer)
        if len(tokens) > self._model.context_size:
            raise WorkerError(
                "context",
                f"A text of {len(tokens)} tokens does not fit the reward model, "
                f"which reads {self._model.context_size}.",
            )
        return tokens
