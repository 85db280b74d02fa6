"""Turns the client's examples into tokens, as generation would see them."""

from dataclasses import dataclass

from ..model import LoadedModel
from ..prompts import Message
from ..protocol import Json, WorkerError

Turns = str | list[Message]


@dataclass(frozen=True)
class Row:
    # Its place among the client's examples.
    index: int
    # A reward model may take raw text where the policy takes messages, or the reverse.
    reward_prompt: Turns
    prompt: list[int]
    answers: list[list[int]]
    margin: float = 0.0
    harmful: bool = False

    @property
    def length(self) -> int:
        return len(self.prompt) + max(map(len, self.answers), default=0)


def encode_row(model: LoadedModel, method: str, index: int, example: Json) -> Row:
    turns, texts = example["prompt"], example["answers"]
    if method == "reward":
        prompt, answers = [], [whole_exchange(model, turns, text) for text in texts]
    else:
        prompt = _prompt(model, turns)
        answers = [_answer(model, turns, prompt, text) for text in texts]
        # A first token follows nothing, so it cannot be predicted.
        if not prompt and method == "sft":
            prompt, answers = answers[0][:1], [answers[0][1:]]
        prompt = prompt or [_end(model)]
    return Row(
        index=index,
        reward_prompt=example.get("rewardPrompt") or turns,
        prompt=prompt,
        answers=answers,
        margin=example.get("margin", 0),
        harmful=example.get("harmful", False),
    )


def whole_exchange(model: LoadedModel, turns: Turns, answer: str) -> list[int]:
    if isinstance(turns, str):
        return [*model.prompts.completion(turns + answer).tokens, _end(model)]
    _need_template(model)
    return model.prompts.conversation([*turns, {"role": "assistant", "content": answer}])


def _prompt(model: LoadedModel, turns: Turns) -> list[int]:
    if isinstance(turns, str):
        return model.prompts.completion(turns).tokens
    _need_template(model)
    return model.prompts.chat(turns).tokens


def _answer(model: LoadedModel, turns: Turns, prompt: list[int], text: str) -> list[int]:
    """It ends with the token that stops generation, or the model would learn never to stop."""
    whole = whole_exchange(model, turns, text)
    rest = whole[len(prompt) :]
    stops = [at for at, token in enumerate(rest) if token in model.stop_tokens]
    if whole[: len(prompt)] == prompt and stops:
        return rest[: stops[0] + 1]
    # Tokens merged across the join, or the template writes a finished turn in another way.
    ending = next((token for token in reversed(rest) if token in model.stop_tokens), _end(model))
    return [*model.prompts.continuation(text), ending]


def _end(model: LoadedModel) -> int:
    if not model.stop_tokens:
        raise WorkerError("fatal", "The model has no token that ends a text.")
    token: int | None = model.tokenizer.eos_token_id
    return min(model.stop_tokens) if token is None else token


def _need_template(model: LoadedModel) -> None:
    if not model.prompts.has_chat_template:
        raise WorkerError("rejected", "The model has no chat template. End its name with :false.")
