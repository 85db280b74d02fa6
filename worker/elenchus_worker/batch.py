"""Writes several replies in step. Transformers' own loop has one sampler for a whole batch."""

import inspect
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, Protocol

import torch

from .shared_prefixes import sharing_prefixes


class Growing(Protocol):
    tokens: list[int]

    @property
    def prompt_tokens(self) -> list[int]: ...

    @property
    def is_open(self) -> bool: ...

    def advance(self, logits: torch.Tensor) -> None: ...


@torch.inference_mode()
def generate_batch(network: Any, replies: Sequence[Growing]) -> None:
    """Each reply is sent as it ends, and leaves the batch, as a cancelled one does."""
    if not replies:
        return
    device = network.device
    accepted = inspect.signature(network.forward).parameters
    tokens, mask = _padded_left([reply.prompt_tokens for reply in replies], device)
    cache = None
    while True:
        positions = (mask.cumsum(dim=1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
        optional = {"position_ids": positions, "logits_to_keep": 1}
        with sharing_prefixes(network) if cache is None else nullcontext():
            output = network(
                input_ids=tokens,
                attention_mask=mask,
                past_key_values=cache,
                use_cache=True,
                **{name: value for name, value in optional.items() if name in accepted},
            )
        cache = output.past_key_values
        for reply, logits in zip(replies, output.logits[:, -1].float().cpu(), strict=True):
            reply.advance(logits)

        rows = [row for row, reply in enumerate(replies) if reply.is_open]
        if not rows:
            return
        if len(rows) < len(replies):
            cache.reorder_cache(torch.tensor(rows, device=device))
            mask = mask[rows]
            replies = [replies[row] for row in rows]
        tokens = torch.tensor([reply.tokens[-1:] for reply in replies], device=device)
        mask = torch.cat([mask, torch.ones_like(tokens)], dim=1)


def _padded_left(
    prompts: list[list[int]], device: torch.device
) -> tuple[torch.Tensor, torch.Tensor]:
    width = max(map(len, prompts))
    tokens = [[0] * (width - len(prompt)) + prompt for prompt in prompts]
    mask = [[0] * (width - len(prompt)) + [1] * len(prompt) for prompt in prompts]
    return torch.tensor(tokens, device=device), torch.tensor(mask, device=device)
