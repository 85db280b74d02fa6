"""Loads a folder of weights, and never runs code that comes with them."""

import inspect
from dataclasses import dataclass
from typing import Any, Literal

import torch
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
)

from .prompts import PromptEncoder
from .protocol import WorkerError

FILES_ONLY = {"trust_remote_code": False, "local_files_only": True}

# What sits on top: a vocabulary, a score that is yet to be trained, or a trained one.
Head = Literal["text", "new score", "score"]


@dataclass(frozen=True)
class LoadedModel:
    network: Any
    tokenizer: Any
    prompts: PromptEncoder
    stop_tokens: frozenset[int]
    context_size: int

    def decode(self, tokens: list[int]) -> str:
        text: str = self.tokenizer.decode(
            tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False
        )
        return text


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def load_model(folder: str, context_size: int, device: str, head: Head = "text") -> LoadedModel:
    try:
        config = AutoConfig.from_pretrained(folder, **FILES_ONLY)
        tokenizer = AutoTokenizer.from_pretrained(folder, **FILES_ONLY)
        if head != "text":
            _prepare_to_score(config, tokenizer, head)
        network = _load_network(folder, config, device, head)
    except ValueError as error:
        if "trust_remote_code" not in str(error):
            raise
        raise WorkerError("fatal", "It needs code of its own, which is never run.") from error
    # With no vocabulary file, Transformers makes an empty tokenizer and says nothing.
    if "hello" not in tokenizer.decode(tokenizer.encode("hello")):
        raise WorkerError("fatal", "Its tokenizer's files are missing or damaged.")
    return LoadedModel(
        network=network.eval(),
        tokenizer=tokenizer,
        prompts=PromptEncoder(tokenizer),
        stop_tokens=_stop_tokens(network, tokenizer),
        context_size=min(context_size, _longest_context(config) or context_size),
    )


def _prepare_to_score(config: Any, tokenizer: Any, head: Head) -> None:
    if head == "score" and config.num_labels != 1:
        raise WorkerError("fatal", "It is not a reward model: it does not give one score.")
    config.num_labels = 1
    # The score is read at the last token that is not this one.
    text = config.get_text_config()
    candidates = (
        getattr(text, "pad_token_id", None),
        tokenizer.pad_token_id,
        tokenizer.eos_token_id,
    )
    text.pad_token_id = next(token for token in candidates if token is not None)
    tokenizer.pad_token_id = text.pad_token_id


def _load_network(folder: str, config: Any, device: str, head: Head) -> Any:
    kind = AutoModelForCausalLM if head == "text" else AutoModelForSequenceClassification
    network, loading = kind.from_pretrained(
        folder,
        config=config,
        # Most CPUs only emulate half precision.
        dtype=torch.float32 if device == "cpu" else "auto",
        device_map={"cpu": None, "cuda": "auto", "mps": "mps"}[device],
        use_safetensors=True,
        output_loading_info=True,
        **FILES_ONLY,
    )
    missing = set(loading["missing_keys"])
    if head == "new score" and "score.weight" in missing:
        # A random start would favour some texts before any training.
        torch.nn.init.zeros_(network.score.weight)
        missing.remove("score.weight")
    # Transformers would fill the gaps with random numbers.
    if missing:
        whole = "reward" if head == "score" else "text-generation"
        raise WorkerError(
            "fatal", f"It is not a whole {whole} model: its files lack {min(missing)}."
        )
    if "past_key_values" not in inspect.signature(network.forward).parameters:
        raise WorkerError("fatal", f"Models of the type {config.model_type} are not supported.")
    return network


def _stop_tokens(network: Any, tokenizer: Any) -> frozenset[int]:
    listed = (getattr(network, "generation_config", None) or network.config).eos_token_id
    tokens = [*(listed if isinstance(listed, list) else [listed]), tokenizer.eos_token_id]
    return frozenset(token for token in tokens if token is not None)


def _longest_context(config: Any) -> int | None:
    text = config.get_text_config()
    rope = getattr(text, "rope_parameters", None) or {}
    # Past this length, one long prompt would change how the whole batch's positions are encoded.
    if rope.get("rope_type") == "longrope":
        return int(rope["original_max_position_embeddings"])
    return getattr(text, "max_position_embeddings", None)
