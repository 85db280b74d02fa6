import gc
import random
from string import printable

import pytest
import torch
from support import Session, byte_tokenizer, llama_config, random_network, save_model
from training_support import Gym, example

torch.set_num_threads(1)


@pytest.fixture(autouse=True)
def _quick_collections():
    """Each training collects garbage, which would walk all the libraries' objects again."""
    gc.freeze()


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return save_model(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def session(folder):
    return Session(folder)


@pytest.fixture(scope="session")
def gym(folder, tmp_path_factory):
    return Gym(folder, tmp_path_factory.mktemp("gym"))


@pytest.fixture(scope="session")
def reward(tmp_path_factory):
    """It likes ASCII, and its tokenizer numbers the bytes in another order."""
    folder = tmp_path_factory.mktemp("judge")
    save_model(folder, random_network(llama_config(initializer_range=0.05)))
    byte_tokenizer(reverse=True).save_pretrained(folder)
    draw = random.Random(0)
    rows = [example("Q", "".join(draw.choices(printable, k=2)), "\ufffd" * 2) for _ in range(32)]
    trained = Gym(str(folder), folder).train(
        "reward", params={"examples": rows}, batchSize=8, microBatch=8, targetModules=["all-linear"]
    )
    assert trained.after
    return {"folder": str(folder), "adapter": trained.adapter}
