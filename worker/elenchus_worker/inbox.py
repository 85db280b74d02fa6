"""The requests that wait, shared by the thread that reads and the thread that works."""

import threading
import time

from .protocol import Request

# Calls that the client makes together arrive a moment apart.
GATHER_SECONDS = 0.02


class Inbox:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: list[Request] = []
        self._running: list[Request] = []

    def add(self, request: Request) -> None:
        with self._changed:
            self._waiting.append(request)
            self._changed.notify()

    def cancel(self, request_id: int) -> None:
        for request in self._with_id(request_id):
            request.cancel()

    def answer(self, request_id: int, answer: object) -> None:
        for request in self._with_id(request_id):
            request.answers.put(answer)

    def _with_id(self, request_id: int) -> list[Request]:
        with self._changed:
            return [one for one in self._waiting + self._running if one.id == request_id]

    def next_batch(self) -> list[Request]:
        """The oldest request, and the generations for its model and adapter, less the cancelled."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting)
        time.sleep(GATHER_SECONDS)
        with self._changed:
            kind = _kind(self._waiting[0])
            self._running = [one for one in self._waiting if _kind(one) == kind and one.wanted]
            self._waiting = [one for one in self._waiting if _kind(one) != kind]
            return self._running


def _kind(request: Request) -> object:
    if request.operation != "generate":
        return request.id
    return request.params.get("model"), request.params.get("adapter")
