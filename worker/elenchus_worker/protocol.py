"""One JSON object a line. A request gets any number of other messages, then one ending."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import IO, Any, Literal

VERSION = 2

Json = dict[str, Any]
Fault = Literal["context", "rejected", "memory", "fatal"]


class WorkerError(Exception):
    """A failure whose message is meant for the user."""

    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault = fault


class Cancelled(Exception):
    """Unwinds work that nobody waits for."""


class Channel:
    def __init__(self, source: IO[bytes], sink: IO[bytes]) -> None:
        self._source = source
        self._sink = sink

    def __iter__(self) -> Iterator[Json]:
        return (json.loads(line) for line in self._source)

    def send(self, message: Json) -> None:
        self._sink.write(json.dumps(message).encode() + b"\n")
        self._sink.flush()


@dataclass
class Request:
    id: int
    operation: str
    params: Json
    channel: Channel
    # False once it is answered or cancelled. Long work looks at this between steps.
    wanted: bool = True
    answers: SimpleQueue[Any] = field(default_factory=SimpleQueue)

    def progress(self, message: str) -> None:
        self.channel.send({"type": "progress", "id": self.id, "message": message})

    def emit(self, event: Json) -> None:
        self.channel.send({"type": "event", "id": self.id, "event": event})

    def ask(self, question: Json) -> Any:
        """Waits for the client's answer."""
        self.channel.send({"type": "question", "id": self.id, "question": question})
        answer = self.answers.get()
        self.stop_if_cancelled()
        return answer

    def cancel(self) -> None:
        self.wanted = False
        self.answers.put(None)

    def stop_if_cancelled(self) -> None:
        if not self.wanted:
            raise Cancelled

    def finish(self, result: Json) -> None:
        self._end({"type": "result", "result": result})

    def fail(self, error: WorkerError) -> None:
        self._end({"type": "error", "fault": error.fault, "message": str(error)})

    def _end(self, message: Json) -> None:
        if self.wanted:
            self.wanted = False
            self.channel.send({**message, "id": self.id})
