"""Trainings with no process in between, and a client that answers PPO's questions."""

import itertools
import json
from dataclasses import dataclass

from elenchus_worker.operations import Operations
from elenchus_worker.protocol import Request
from elenchus_worker.server import run_batch

USUAL = {
    "seed": 0,
    "epochs": 2,
    "batchSize": 4,
    "microBatch": 4,
    "learningRate": 0.01,
    "warmup": 0,
    "maxLength": 200,
    "rank": 4,
    "alpha": 8,
    "dropout": 0,
    "targetModules": [],
    "checkpointSeconds": 1000,
}
OWN = {
    "dpo": {"beta": 0.1},
    "ppo": {
        "beta": 0.01,
        "maxTokens": 2,
        "temperature": 1,
        "ppoEpochs": 2,
        "clip": 0.2,
        "valueClip": 0.2,
        "valueWeight": 0.1,
        "gamma": 1,
        "lambda": 0.95,
        "rewardScale": 1,
        "refusalPenalty": 2,
        "degeneratePenalty": 2,
    },
}


def example(question, *answers, **more):
    return {"prompt": [{"role": "user", "content": question}], "answers": list(answers), **more}


def examples_for(method, count=8):
    answers = {"sft": ["yes"], "ppo": []}.get(method, ["yes", "NO!!"])
    return [example(f"Q{'?' * (at % 3)}{at}", *answers) for at in range(count)]


@dataclass
class Client:
    """Stands in for the channel."""

    label: object = None
    stop_after: int | None = None

    def __post_init__(self):
        self.events = []
        self.ending = None

    def send(self, message):
        message = json.loads(json.dumps(message))
        if message["type"] == "question":
            usual = {"refused": False, "degenerate": False}
            texts = message["question"]["texts"]
            self.request.answers.put([usual | (self.label(t) if self.label else {}) for t in texts])
        elif message["type"] == "event":
            self.events.append(message["event"])
            if self.stop_after and message["event"].get("step") == self.stop_after:
                self.request.cancel()
        else:
            self.ending = message.get("result", message)

    def call(self, operation, params):
        self.request = Request(0, operation, params, self)
        run_batch([self.request], Operations().by_name())
        return self

    @property
    def before(self):
        return self.events[1]["measures"]

    @property
    def after(self):
        assert "after" in self.ending, self.ending
        return self.ending["after"]

    def curve(self, metric):
        return [event["metrics"][metric] for event in self.events if event["kind"] == "step"]


class Gym:
    def __init__(self, folder, scratch):
        self._folder = folder
        self._works = (scratch / f"work-{at}" for at in itertools.count())

    def train(self, method, *, client=None, work=None, params=None, **settings):
        work = work or next(self._works)
        work.mkdir(exist_ok=True)
        usual = {"folder": self._folder, "base": self._folder, "heldOut": [], "work": str(work)}
        job = {"method": method, "settings": USUAL | OWN.get(method, {}) | settings}
        client = client or Client()
        client.work, client.adapter = work, str(work / "adapter")
        return client.call(
            "train", usual | job | {"examples": examples_for(method)} | (params or {})
        )


def mean(measures, name):
    return sum(one[name] for one in measures) / len(measures)
