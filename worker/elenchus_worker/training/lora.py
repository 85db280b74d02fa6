"""Starts, continues, saves and merges LoRA adapters."""

import shutil
import sys
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from peft.tuners.lora import LoraLayer

from ..adapter import apply_adapter, is_removable
from ..model import Head, load_model
from ..protocol import Json, WorkerError


def trainable_adapter(network: Any, settings: Json, start: str | None) -> Any:
    """Changes the network in place, and gives PEFT's wrapper."""
    torch.manual_seed(settings["seed"])
    if start:
        return _continued(network, start, settings["dropout"])
    targets = settings["targetModules"]
    _check_targets(network, [name for name in targets if name != "all-linear"])
    config = LoraConfig(
        task_type="CAUSAL_LM" if network.can_generate() else "SEQ_CLS",
        r=settings["rank"],
        lora_alpha=settings["alpha"],
        lora_dropout=settings["dropout"],
        target_modules="all-linear" if "all-linear" in targets else targets or None,
    )
    try:
        return get_peft_model(network, config)
    except ValueError as error:
        raise WorkerError("rejected", f"LoRA cannot be put on the model: {error}") from error


def _continued(network: Any, start: str, dropout: float) -> Any:
    adapted = apply_adapter(network, start, inference_mode=False, lora_dropout=dropout)
    # The model under it has to stay the untrained one, which KL is measured from.
    if network.can_generate() and not is_removable(adapted, start):
        raise WorkerError("rejected", f"{start} changes the model's own weights, beside its LoRA.")
    return adapted


def _check_targets(network: Any, targets: list[str]) -> None:
    """PEFT ignores a name that matches nothing, as long as another matches."""
    names = [
        f".{name}" for name, _ in network.base_model.named_modules(prefix=network.base_model_prefix)
    ]
    for target in targets:
        if not any(name.endswith(f".{target}") for name in names):
            raise WorkerError("rejected", f'The body of the model has no layer named "{target}".')


def adapted_layers(adapted: Any) -> list[str]:
    layers = (name for name, module in adapted.named_modules() if isinstance(module, LoraLayer))
    return sorted({name.rpartition(".")[2] for name in layers})


def save_adapter(adapted: Any, folder: Path, base: str) -> None:
    if not all(weight.isfinite().all() for weight in adapted.parameters() if weight.requires_grad):
        raise WorkerError("rejected", "The weights are not numbers. Use a lower learning rate.")
    shutil.rmtree(folder, ignore_errors=True)
    adapted.active_peft_config.base_model_name_or_path = base
    adapted.save_pretrained(str(folder), save_embedding_layers=False)
    # It is an empty form.
    (folder / "README.md").unlink(missing_ok=True)


def merge_adapter(params: Json) -> None:
    """On the CPU and in 32 bits, since half precision rounds a small change away."""
    head: Head = "new score" if params["isReward"] else "text"
    model = load_model(params["folder"], sys.maxsize, "cpu", head)
    merged = apply_adapter(model.network, params["adapter"]).merge_and_unload(safe_merge=True)
    merged.save_pretrained(params["out"])
    model.tokenizer.save_pretrained(params["out"])
