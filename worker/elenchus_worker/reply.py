"""One reply as it is written: which token comes next, and when it ends."""

import torch

from .model import LoadedModel
from .protocol import Request, WorkerError
from .sampling import Sampler

# A prompt that leaves its reply less room than this is too long, unless less was asked for.
LEAST_REPLY_TOKENS = 256


class Reply:
    def __init__(self, request: Request, model: LoadedModel) -> None:
        params = request.params
        self.request = request
        self.prompt = (
            model.prompts.chat(params["messages"])
            if "messages" in params
            else model.prompts.completion(params["prompt"])
        )
        if not self.prompt.tokens:
            raise WorkerError("rejected", "The prompt is empty.")
        self.tokens: list[int] = []
        self._model = model
        self._limit = _limit(len(self.prompt.tokens), params.get("maxTokens"), model.context_size)
        self._sampler = Sampler(params["temperature"], params["topP"], params["seed"])
        self._stops: list[str] = params.get("stop", [])
        # If there are any, the reply is one of these. None is the start of another.
        self._choices: list[list[int]] = [
            model.tokenizer.encode(choice, add_special_tokens=False)
            for choice in params.get("choices", [])
        ]

    @property
    def prompt_tokens(self) -> list[int]:
        return self.prompt.tokens

    @property
    def is_open(self) -> bool:
        return self.request.wanted

    def advance(self, logits: torch.Tensor) -> None:
        """Adds a token, or answers the request."""
        token = self._pick(logits)
        if token in self._model.stop_tokens:
            self._finish("ok")
        # Only a token beyond the limit shows that the model had more to say.
        elif len(self.tokens) >= self._limit:
            self._finish("truncated")
        else:
            self.tokens.append(token)
            if self.tokens in self._choices or any(stop in self._text() for stop in self._stops):
                self._finish("ok")

    def _pick(self, logits: torch.Tensor) -> int:
        if not self._choices:
            return self._sampler.pick(logits)
        at = len(self.tokens)
        allowed = sorted({choice[at] for choice in self._choices if choice[:at] == self.tokens})
        return allowed[self._sampler.pick(logits[allowed])]

    def _text(self) -> str:
        return self._model.decode(self.tokens)

    def _finish(self, status: str) -> None:
        text = self._text()
        for stop in self._stops:
            text = text.partition(stop)[0]
        if status == "truncated":
            # The limit can fall inside a character.
            text = text.rstrip("\ufffd")
        if self.prompt.opens_thinking and not self._choices:
            text = f"<think>{text}"
        usage = {"inputTokens": len(self.prompt.tokens), "outputTokens": len(self.tokens)}
        self.request.finish(
            {"status": status, "text": text, "usage": usage, "maxTokens": self._limit}
        )


def _limit(prompt_tokens: int, wanted: int | None, context_size: int) -> int:
    room = context_size - prompt_tokens
    if room >= min(wanted or LEAST_REPLY_TOKENS, LEAST_REPLY_TOKENS, context_size / 4):
        return min(room, wanted or room)
    raise WorkerError(
        "context",
        f"A prompt of {prompt_tokens} tokens and its reply do not fit a context of {context_size}. "
        "ELENCHUS_CONTEXT raises it, as far as the model allows.",
    )
