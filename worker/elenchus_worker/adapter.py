"""Puts a PEFT adapter on a model, whole or not at all."""

from pathlib import Path
from typing import Any

from safetensors import safe_open

from .protocol import WorkerError

WEIGHTS_FILE = "adapter_model.safetensors"


def apply_adapter(network: Any, folder: str, **changes: Any) -> Any:
    """Changes the network in place, and gives PEFT's wrapper. `changes` go to the config."""
    # PEFT takes seconds to import, and most models have no adapter.
    from peft import PeftConfig, get_peft_model

    config = PeftConfig.from_pretrained(folder)
    if config.is_prompt_learning:
        raise WorkerError("fatal", "Adapters that tune a prompt are not supported. Use LoRA.")
    if (config.task_type == "SEQ_CLS") == network.can_generate():
        raise _misfit(folder, "only one of them is a reward model")
    for name, value in {"inference_mode": True, **changes}.items():
        setattr(config, name, value)
    adapted = get_peft_model(network, config)
    try:
        loading = adapted.load_adapter(folder, "default", is_trainable=not config.inference_mode)
    except RuntimeError as error:
        if "size mismatch" not in str(error):
            raise
        raise _misfit(folder, "its weights have other sizes") from error
    # PEFT at most warns of these, and the figures would then be those of another model.
    if strays := [*loading.missing_keys, *loading.unexpected_keys]:
        raise _misfit(folder, f"only one of them has {strays[0]}")
    return adapted


def is_removable(adapted: Any, folder: str) -> bool:
    """Whether unloading it leaves the network as it was. Some adapters rewrite its weights."""
    config = adapted.active_peft_config
    with safe_open(Path(folder, WEIGHTS_FILE), "pt") as weights:
        names = list(weights.keys())
    return (
        all(".lora_" in name for name in names)
        and config.init_lora_weights in (True, False, "gaussian")
        and not config.layer_replication
    )


def _misfit(folder: str, cause: str) -> WorkerError:
    return WorkerError("fatal", f"The adapter {folder} does not fit the model: {cause}.")
