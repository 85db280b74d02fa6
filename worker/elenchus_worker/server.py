"""Runs one operation at a time, while a second thread reads requests and cancellations."""

import os
import re
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from typing import NoReturn

from .inbox import Inbox
from .protocol import VERSION, Channel, Request, WorkerError

# It ends each request that it is given, or raises.
Operation = Callable[[list[Request]], None]

# PyTorch reports most failed allocations as a plain RuntimeError.
OUT_OF_MEMORY = re.compile(
    r"out of memory|not enough memory|can(no|')t allocate memory", re.IGNORECASE
)


def serve_stdio(make_operations: Callable[[], Mapping[str, Operation]]) -> NoReturn:
    # Ctrl-C reaches the whole process group, and what it means is for the parent to say.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Libraries print, so the protocol keeps the real stdout and they get stderr.
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    serve(Channel(sys.stdin.buffer, output), make_operations())


def serve(channel: Channel, operations: Mapping[str, Operation]) -> NoReturn:
    inbox = Inbox()
    channel.send({"type": "ready", "protocol": VERSION})
    threading.Thread(target=_read, args=(channel, inbox), daemon=True).start()
    while True:
        if batch := inbox.next_batch():
            run_batch(batch, operations)


def run_batch(batch: list[Request], operations: Mapping[str, Operation]) -> None:
    name = batch[0].operation
    try:
        if name not in operations:
            raise WorkerError("fatal", f'The worker has no operation "{name}".')
        operations[name](batch)
    except Exception as error:  # noqa: BLE001 (the client is told of every failure)
        for request in batch:
            request.fail(_explain(error))


def _explain(error: Exception) -> WorkerError:
    if isinstance(error, WorkerError):
        return error
    lacks_memory = isinstance(error, MemoryError) or OUT_OF_MEMORY.search(str(error))
    return WorkerError("memory" if lacks_memory else "fatal", f"{type(error).__name__}: {error}")


def _read(channel: Channel, inbox: Inbox) -> NoReturn:
    """Input ends when the parent closes it or dies, and the process ends then, even in mid-work."""
    try:
        for message in channel:
            if message["type"] == "cancel":
                inbox.cancel(message["id"])
            elif message["type"] == "answer":
                inbox.answer(message["id"], message["answer"])
            else:
                inbox.add(Request(message["id"], message["operation"], message["params"], channel))
    except Exception:  # noqa: BLE001 (a worker that cannot read must not live on)
        traceback.print_exc()
        os._exit(1)
    os._exit(0)
