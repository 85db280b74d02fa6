import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from support import Session, ask, llama_config, random_network, save_model

from elenchus_worker.inbox import Inbox
from elenchus_worker.protocol import VERSION, Request


def test_waiting_requests_are_batched_by_model_in_order_of_arrival():
    inbox = Inbox()
    for at, model in enumerate("abaab"):
        inbox.add(Request(at, "generate", {"model": model}, channel=None))
    inbox.add(Request(5, "generate", {"model": "a", "adapter": "x"}, channel=None))
    inbox.cancel(2)
    assert [[one.id for one in inbox.next_batch()] for _ in range(3)] == [[0, 3], [1, 4], [5]]


def test_failures_are_told_apart(folder):
    session = Session(folder)
    session.operations["allocate"] = lambda _: torch.empty(2**60, dtype=torch.uint8)
    assert [error["fault"] for error in session.call("allocate", {}, {})] == ["memory", "memory"]
    assert session.call("unknown", {})[0]["fault"] == "fatal"


@pytest.fixture
def worker():
    with subprocess.Popen(
        [sys.executable, "-m", "elenchus_worker"],
        cwd=Path(__file__).parent.parent,
        env={**os.environ, "OMP_NUM_THREADS": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as process:
        yield process
        process.kill()


def test_the_process_cancels_work_and_ends_with_its_input(worker, tmp_path):
    def send(**message):
        worker.stdin.write(json.dumps({"type": "request", **message}).encode() + b"\n")
        worker.stdin.flush()

    def receive():
        return json.loads(worker.stdout.readline())

    def start_endless_reply(request_id):
        send(id=request_id, operation="generate", params=ask("Hi", maxTokens=10**6, **endless))
        send(id=request_id + 1, operation="generate", params=ask("Hi"))
        assert receive()["id"] == request_id + 1

    endless = {"choices": ["x" * 10**5]}
    folder = save_model(tmp_path, random_network(llama_config(max_position_embeddings=10**6)))
    assert receive() == {"type": "ready", "protocol": VERSION}
    params = {"model": "m", "label": "tiny", "folder": folder, "context": 10**6}
    send(id=0, operation="load", params=params)
    assert [receive()["type"], receive()["type"]] == ["progress", "result"]

    start_endless_reply(1)
    send(type="cancel", id=1)
    start_endless_reply(3)
    worker.stdin.close()
    assert worker.wait(timeout=60) == 0
    assert worker.stdout.read() == b""
