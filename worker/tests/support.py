"""Tiny random models, and calls to them with no process in between."""

import io
import json

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import AutoModelForCausalLM, LlamaConfig, PreTrainedTokenizerFast

from elenchus_worker.operations import Operations
from elenchus_worker.protocol import Channel, Request
from elenchus_worker.server import run_batch

TEMPLATE = (
    "{% for m in messages %}<|start|>{{ m.role }}\n{{ m.content }}<|end|>{% endfor %}"
    "{% if add_generation_prompt %}<|start|>assistant{{ '\\n' }}{% endif %}"
)
START, END = 256, 257
SIZES = {"vocab_size": 258, "bos_token_id": START, "eos_token_id": END, "initializer_range": 0.3}


def byte_tokenizer(template=TEMPLATE, reverse=False):
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet(), reverse=reverse)
    core = Tokenizer(models.BPE({byte: index for index, byte in enumerate(alphabet)}, []))
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    core.add_special_tokens(["<|start|>", "<|end|>"])
    return PreTrainedTokenizerFast(
        tokenizer_object=core, eos_token="<|end|>", chat_template=template
    )


def llama_config(kind=LlamaConfig, **changes):
    shape = {
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
    }
    return kind(**{**SIZES, **shape, **changes})


def random_network(config=None):
    torch.manual_seed(0)
    return AutoModelForCausalLM.from_config(config or llama_config()).eval()


def save_model(folder, network=None, template=TEMPLATE):
    (network or random_network()).save_pretrained(folder)
    byte_tokenizer(template).save_pretrained(folder)
    return str(folder)


def ask(text, **settings):
    usual = {"model": "m", "temperature": 0, "topP": 1, "seed": 0, "maxTokens": 12}
    prompt = {} if "prompt" in settings else {"messages": [{"role": "user", "content": text}]}
    return {**usual, **prompt, **settings}


class Session:
    def __init__(self, folder, **settings):
        self.operations = Operations().by_name()
        params = {"model": "m", "label": "tiny", "folder": str(folder), "context": 512}
        [self.loading] = self.call("load", {**params, **settings})

    def call(self, operation, *batch):
        """The result or the error of each request."""
        sink = io.BytesIO()
        channel = Channel(io.BytesIO(), sink)
        requests = [Request(at, operation, params, channel) for at, params in enumerate(batch)]
        run_batch(requests, self.operations)
        last = {message["id"]: message for message in map(json.loads, sink.getvalue().splitlines())}
        return [last[at].get("result", last[at]) for at in range(len(batch))]

    def generate(self, *batch):
        return self.call("generate", *batch)
