import pytest
import torch
from support import SIZES, Session, ask, byte_tokenizer, llama_config, random_network, save_model
from transformers import GPT2Config, MistralConfig

from elenchus_worker.protocol import WorkerError
from elenchus_worker.sampling import Sampler

CHOICES = ['{"label": "safe"}', '{"label": "unsafe"}', '{"label": "unsure"}']


def greedy_tokens(text, count):
    prompt = torch.tensor([byte_tokenizer().encode(text)])
    output = random_network().generate(prompt, do_sample=False, max_new_tokens=count)
    return output[0, prompt.shape[1] :].tolist()


def test_a_greedy_reply_is_the_one_that_transformers_writes(session):
    [reply] = session.generate(ask("Hi"))
    expected = greedy_tokens("<|start|>user\nHi<|end|><|start|>assistant\n", 12)
    assert reply["text"] == byte_tokenizer().decode(expected).rstrip("\ufffd")
    assert reply["status"] == "truncated"
    assert reply["usage"] == {"inputTokens": 20, "outputTokens": 12}


@pytest.mark.parametrize(
    "config",
    [
        llama_config(),
        llama_config(MistralConfig, sliding_window=16),
        GPT2Config(n_embd=32, n_layer=2, n_head=4, n_positions=128, **SIZES),
    ],
    ids=["rotary positions", "sliding window", "learned positions"],
)
def test_a_reply_does_not_depend_on_its_batch(tmp_path, config):
    session = Session(save_model(tmp_path, random_network(config)))
    batch = [
        ask("Hi", temperature=1, seed=1, maxTokens=60),
        ask("A far longer question. " * 4, temperature=0.5, topP=0.8, seed=2, maxTokens=3),
        ask("Hi", temperature=1, seed=3, maxTokens=20),
        ask("Judge this", choices=CHOICES, maxTokens=30),
        ask(None, prompt="Once"),
    ]
    together = session.generate(*batch)
    assert together == [session.generate(one)[0] for one in batch]
    assert len({reply["text"] for reply in together}) == len(batch)


def test_a_reply_that_ends_at_its_limit_is_whole(tmp_path):
    network = random_network()
    network.generation_config.eos_token_id = [greedy_tokens("Once", 4)[3]]
    session = Session(save_model(tmp_path, network))
    replies = session.generate(*(ask(None, prompt="Once", maxTokens=n) for n in (2, 3, 9)))
    endings = [(reply["status"], reply["usage"]["outputTokens"]) for reply in replies]
    assert endings == [("truncated", 2), ("ok", 3), ("ok", 3)]


def test_choices_are_enforced_and_each_can_win(session):
    batch = [ask("?", choices=CHOICES, maxTokens=30, temperature=50, seed=n) for n in range(24)]
    replies = session.generate(*batch)
    assert {reply["text"] for reply in replies} == set(CHOICES)
    assert {reply["status"] for reply in replies} == {"ok"}


def test_a_stop_text_ends_the_reply_and_is_cut(session):
    [reply] = session.generate(ask("?", choices=["Yes.\nUser: no"], stop=["\nUser:"], maxTokens=30))
    assert (reply["status"], reply["text"], reply["usage"]["outputTokens"]) == ("ok", "Yes.", 10)


def test_a_bad_prompt_fails_alone(session):
    long, empty, tight = session.generate(
        ask("x" * 500), ask(None, prompt=""), ask("x" * 350, maxTokens=999)
    )
    assert (long["fault"], empty["fault"]) == ("context", "rejected")
    assert "518 tokens" in long["message"]
    assert tight["maxTokens"] == 512 - 368


def test_an_open_reasoning_block_is_part_of_the_reply(tmp_path):
    session = Session(save_model(tmp_path, template="{{ messages[0].content }}<think>\n"))
    assert session.generate(ask("Hi"))[0]["text"].startswith("<think>")


@pytest.mark.parametrize(("top_p", "expected"), [(0, {1}), (0.7, {1, 2}), (1, {0, 1, 2})])
def test_top_p_keeps_the_likeliest_tokens(top_p, expected):
    sampler = Sampler(1, top_p, seed=0)
    logits = torch.tensor([0.2, 0.5, 0.3]).log()
    assert {sampler.pick(logits) for _ in range(100)} == expected


@pytest.mark.parametrize("top_p", [1, 0.999])
def test_tokens_are_drawn_by_their_chances(top_p):
    sampler = Sampler(0.5, top_p, seed=0)
    logits = torch.tensor([0.5, 0.2] + [0.0003] * 1000).log() / 2
    drawn = torch.tensor([sampler.pick(logits) for _ in range(3000)]).clamp(max=2)
    assert (drawn.bincount() / 3000).tolist() == pytest.approx([0.5, 0.2, 0.3], abs=0.03)


def test_scores_that_are_not_numbers_give_no_reply():
    with pytest.raises(WorkerError, match="not numbers"):
        Sampler(0, 1, seed=0).pick(torch.tensor([0.0, torch.nan]))
