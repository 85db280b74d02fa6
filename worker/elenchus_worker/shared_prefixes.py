"""Spares a CPU the padding of a batch, and all but one copy of a prefix that rows share.

In a causal model, equal prefixes have equal states in every layer. So the layers that work on each
token alone, which hold nearly all the arithmetic, run once for each distinct prefix and their
output is copied. Attention sees the batch unchanged, and gradients add up through the copies.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch

# Each is tested against its plain self. Others run as they are.
MODEL_TYPES = ("llama", "mistral", "qwen2", "qwen3", "phi3", "gemma2")


class _Sharing:
    def __init__(self) -> None:
        self._distinct = self._copies = torch.empty(0)

    def read_batch(self, _module: Any, args: tuple[Any, ...], named: dict[str, Any]) -> None:
        tokens = args[0] if args else named["input_ids"]
        nodes: dict[tuple[int, int], int] = {}
        distinct: list[int] = []
        copies: list[int] = []
        for row, mask in zip(tokens.tolist(), named["attention_mask"].tolist(), strict=True):
            node = -1
            for token, is_real in zip(row, mask, strict=True):
                if is_real:
                    node = nodes.setdefault((node, token), len(nodes))
                    if node == len(distinct):
                        distinct.append(len(copies))
                # Nothing reads the state of padding, so any will do.
                copies.append(max(node, 0))
        self._distinct = torch.tensor(distinct)
        self._copies = torch.tensor(copies).view(tokens.shape)

    def gather(self, _module: Any, args: tuple[torch.Tensor]) -> torch.Tensor:
        return args[0].flatten(0, 1).index_select(0, self._distinct)

    def spread(self, _module: Any, _args: Any, output: torch.Tensor) -> torch.Tensor:
        return output.index_select(0, self._copies.flatten()).view(*self._copies.shape, -1)


@contextmanager
def sharing_prefixes(network: Any) -> Iterator[None]:
    """For passes that start with no cache. It takes the network inside any PEFT wrapper."""
    with ExitStack() as hooks:
        if network.device.type == "cpu" and network.config.model_type in MODEL_TYPES:
            sharing = _Sharing()
            body = network.base_model
            hooks.push(body.register_forward_pre_hook(sharing.read_batch, with_kwargs=True))
            for module in _tokenwise(body):
                hooks.push(module.register_forward_pre_hook(sharing.gather))
                hooks.push(module.register_forward_hook(sharing.spread))
        yield


def _tokenwise(body: Any) -> Iterator[Any]:
    for layer in body.layers:
        yield from (part for name, part in layer.named_children() if name != "self_attn")
        yield from (part for name, part in layer.self_attn.named_children() if "proj" in name)
