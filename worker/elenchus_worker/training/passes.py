"""Passes over batches of finished texts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch.nn.utils.rnn import pad_sequence

from ..protocol import Request
from ..shared_prefixes import sharing_prefixes

Item = TypeVar("Item")
Result = TypeVar("Result")


def chunks(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[at : at + size] for at in range(0, len(items), size))


def over_batches(
    items: Sequence[Item],
    size: int,
    request: Request,
    work: Callable[[Sequence[Item]], list[Result]],
) -> list[Result]:
    results: list[Result] = []
    for batch in chunks(items, size):
        request.stop_if_cancelled()
        with torch.no_grad():
            results += work(batch)
    return results


def _padded(rows: Sequence[list[int]], filler: int, network: Any) -> torch.Tensor:
    tensors = [torch.tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=filler).to(network.device)


def _forward(network: Any, texts: Sequence[list[int]], filler: int) -> torch.Tensor:
    with sharing_prefixes(network):
        logits: torch.Tensor = network(
            input_ids=_padded(texts, filler, network),
            attention_mask=_padded([[1] * len(text) for text in texts], 0, network),
            use_cache=False,
        ).logits
    return logits.float()


def scores_of(network: Any, texts: Sequence[list[int]]) -> list[float]:
    # An untrained head is all zeros.
    if hasattr(network, "score") and not network.score.weight.any():
        return [0.0] * len(texts)
    return _forward(network, texts, network.config.get_text_config().pad_token_id)[:, 0].tolist()


@dataclass(frozen=True)
class AnswerTokens:
    """Each tensor has a row for each token of each answer, in order."""

    log_probs: torch.Tensor
    # Over the whole vocabulary.
    distributions: torch.Tensor
    # The last layer's state, from which the token was predicted.
    states: torch.Tensor
    lengths: list[int]

    def totals(self) -> list[float]:
        return [float(part.sum()) for part in torch.split(self.log_probs, self.lengths)]


def answer_tokens(
    network: Any, exchanges: Sequence[tuple[list[int], list[int]]], temperature: float = 1
) -> AnswerTokens:
    """The vocabulary is scored only where an answer's token is predicted."""
    marks = [[0] * (len(prompt) - 1) + [1] * len(answer) for prompt, answer in exchanges]
    predicts = _padded(marks, 0, network).bool()
    states: list[torch.Tensor] = []

    def select(_module: Any, args: tuple[torch.Tensor]) -> torch.Tensor:
        states.append(args[0][predicts.to(args[0].device)])
        return states[0][None]

    with network.get_output_embeddings().register_forward_pre_hook(select):
        logits = _forward(network, [(prompt + answer)[:-1] for prompt, answer in exchanges], 0)[0]
    distributions = torch.log_softmax(logits / temperature, dim=-1)
    said = torch.tensor(
        [token for _, answer in exchanges for token in answer], device=logits.device
    )
    return AnswerTokens(
        log_probs=distributions.gather(1, said[:, None])[:, 0],
        distributions=distributions,
        states=states[0].float().to(logits.device),
        lengths=[len(answer) for _, answer in exchanges],
    )
