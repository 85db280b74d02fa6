"""What the client can ask for."""

import gc

import torch

from .batch import generate_batch
from .host import Host
from .model import best_device
from .protocol import Request, WorkerError
from .reply import Reply
from .server import Operation


class Operations:
    """Only `generate` gets several requests at once. The training code loads on first use."""

    def __init__(self) -> None:
        self._hosts: dict[str, Host] = {}

    def by_name(self) -> dict[str, Operation]:
        return {one.__name__: one for one in (self.load, self.generate, self.train, score, merge)}

    def load(self, requests: list[Request]) -> None:
        [request] = requests
        params = request.params
        if params["model"] not in self._hosts:
            request.progress(f"Loading {params['label']} on {best_device()}")
            self._hosts[params["model"]] = Host(params["folder"], params["context"])
        model = self._hosts[params["model"]].wearing(params.get("adapter"))
        request.finish({"hasChatTemplate": model.prompts.has_chat_template})

    def generate(self, requests: list[Request]) -> None:
        params = requests[0].params
        model = self._hosts[params["model"]].wearing(params.get("adapter"))
        replies = []
        for request in requests:
            try:
                replies.append(Reply(request, model))
            except WorkerError as error:
                request.fail(error)
        generate_batch(model.network, replies)

    def train(self, requests: list[Request]) -> None:
        """Trainers change the network that they are given, so they load their own in its place."""
        from .training.train import train

        for host in self._hosts.values():
            host.release()
        _free_memory()
        try:
            requests[0].finish(train(requests[0]))
        finally:
            _free_memory()


def score(requests: list[Request]) -> None:
    from .training.reward_model import RewardModel

    [request] = requests
    exchanges = [(one["prompt"], one["answers"][0]) for one in request.params["examples"]]
    request.finish({"scores": RewardModel(request.params["reward"], request).scores(exchanges)})


def merge(requests: list[Request]) -> None:
    from .training.lora import merge_adapter

    merge_adapter(requests[0].params)
    requests[0].finish({})


def _free_memory() -> None:
    gc.collect()
    if torch.cuda.is_available():
        torch.cuda.empty_cache()
