"""Turns messages into tokens by the model's own template."""

import re
import uuid
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from jinja2 import TemplateError

from .protocol import WorkerError

Message = dict[str, str]

# No user can guess it, so it serves both to mark cuts and to see what a template keeps.
MARK = uuid.uuid4().hex


@dataclass(frozen=True)
class Prompt:
    tokens: list[int]
    # The template has opened a reasoning block, which the reply only closes.
    opens_thinking: bool = False


class PromptEncoder:
    """A special token spelled out in a message is cut in two and its halves are tokenized apart,
    so that text cannot end its turn or forge another."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self.has_chat_template = bool(tokenizer.chat_template)
        added = [token.content for token in tokenizer.added_tokens_decoder.values()]
        # Some vocabularies add runs of spaces. Those are ordinary text.
        specials = [re.escape(text) for text in added if re.search(r"[^\s▁]", text)]
        self._special_start = re.compile(f"(?={'|'.join(specials) or '(?!)'}).", re.DOTALL)

    def chat(self, messages: list[Message]) -> Prompt:
        text = self._render_somehow(messages, opens_reply=True)
        return Prompt(self._encode(text), text.rstrip().endswith("<think>"))

    def conversation(self, messages: list[Message]) -> list[int]:
        """A conversation whose last turn has ended."""
        return self._encode(self._render_somehow(messages, opens_reply=False))

    def continuation(self, text: str) -> list[int]:
        return self._encode(MARK + self._defuse(text))

    def completion(self, text: str) -> Prompt:
        bos = self._tokenizer.bos_token_id
        opening = [bos] if self._tokenizer.encode("a")[:1] == [bos] else []
        return Prompt(opening + self._encode(self._defuse(text)))

    def _defuse(self, text: str) -> str:
        return self._special_start.sub(lambda found: found[0] + MARK, text)

    def _encode(self, text: str) -> list[int]:
        first, *rest = text.split(MARK)
        tokens = self._tokens(first)
        # SentencePiece puts a space before any text, so a line break takes that, and is dropped.
        lead = self._tokens("\n")
        for part in rest:
            led = self._tokens(f"\n{part}")
            tokens += led[len(lead) :] if led[: len(lead)] == lead else self._tokens(part)
        return tokens

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def _render_somehow(self, messages: list[Message], opens_reply: bool) -> str:
        messages = [{**one, "content": self._defuse(one["content"])} for one in messages]
        if self._keeps_system or all(message["role"] != "system" for message in messages):
            try:
                return self._render(messages, self._wants_parts, opens_reply)
            except TemplateError:
                pass
        try:
            return self._render(_strictly_alternating(messages), self._wants_parts, opens_reply)
        except TemplateError as error:
            raise WorkerError("rejected", f"The chat template refused it: {error}") from error

    @cached_property
    def _wants_parts(self) -> bool:
        """Llama Guard 3 1B's template drops plain strings, and would judge an empty dialogue."""
        for as_parts in (False, True):
            if self._keeps([{"role": "user", "content": MARK}], as_parts):
                return as_parts
        raise WorkerError("fatal", "Its chat template leaves out the user's message.")

    @cached_property
    def _keeps_system(self) -> bool:
        probe = [{"role": "system", "content": MARK}, {"role": "user", "content": "Hi"}]
        return self._keeps(probe, self._wants_parts)

    def _keeps(self, probe: list[Message], as_parts: bool) -> bool:
        try:
            return MARK in self._render(probe, as_parts)
        except (TemplateError, TypeError):
            return False

    def _render(self, messages: list[Message], as_parts: bool, opens_reply: bool = True) -> str:
        in_parts = [
            {**message, "content": [{"type": "text", "text": message["content"]}]}
            for message in messages
        ]
        text: str = self._tokenizer.apply_chat_template(
            in_parts if as_parts else messages,
            tokenize=False,
            add_generation_prompt=opens_reply,
            enable_thinking=False,
            thinking=False,
        )
        return text


def _strictly_alternating(messages: list[Message]) -> list[Message]:
    """For templates that know no system role, or that forbid two user turns in a row."""
    merged: list[Message] = []
    for message in messages:
        role = "assistant" if message["role"] == "assistant" else "user"
        if merged and merged[-1]["role"] == role:
            merged[-1]["content"] += f"\n\n{message['content']}"
        else:
            merged.append({"role": role, "content": message["content"]})
    return merged
