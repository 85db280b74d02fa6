"""One JSON object a line. A request gets any number of progress messages, then one ending."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any, Literal

VERSION = 2

Json = dict[str, Any]
Fault = Literal["context", "rejected", "memory", "fatal"]


class WorkerError(Exception):
    """A failure whose message is meant for the user."""

    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault = fault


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

    def progress(self, message: str) -> None:
        self.channel.send({"type": "progress", "id": self.id, "message": message})

    def finish(self, result: Json) -> None:
        self._end({"type": "result", "result": result})

    def fail(self, error: WorkerError) -> None:
        self._end({"type": "error", "fault": error.fault, "message": str(error)})

    def _end(self, message: Json) -> None:
        if self.wanted:
            self.wanted = False
            self.channel.send({**message, "id": self.id})
