import json
import math
from pathlib import Path

import pytest
import torch
from peft import AutoPeftModelForCausalLM, AutoPeftModelForSequenceClassification
from safetensors.torch import load_file
from support import END, Session, ask, byte_tokenizer, random_network, save_model
from training_support import Client, example, examples_for, mean

from elenchus_worker.model import load_model
from elenchus_worker.training.examples import encode_row

METHODS = ["sft", "reward", "dpo", "ppo"]


def weights_of(trained):
    assert trained.after
    return load_file(Path(trained.adapter, "adapter_model.safetensors"))


def loss_of(measures):
    return sum(one["loss"] for one in measures) / sum(one.get("tokens", 1) for one in measures)


@pytest.mark.parametrize("method", METHODS[:3])
def test_held_out_loss_falls_and_an_adapter_is_continued(gym, method):
    held_out = examples_for(method, 12)[8:]
    first = gym.train(method, params={"heldOut": held_out})
    assert loss_of(first.after) < loss_of(first.before) - 0.1
    assert len(first.curve("loss")) == first.events[0]["steps"] == 4

    params = {"from": first.adapter, "examples": held_out}
    second = gym.train(method, params=params, learningRate=0.001)
    assert loss_of(second.before) == pytest.approx(loss_of(first.after), rel=1e-4)
    assert loss_of(second.after) < loss_of(second.before)
    # TRL's first loss is ours, which for DPO shows that both measure from the bare model.
    assert second.curve("loss")[0] == pytest.approx(loss_of(second.before), rel=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_a_resume_ends_with_the_weights_of_an_unbroken_training(gym, reward, method):
    job = {"params": {"reward": reward}, "epochs": 3, "checkpointSeconds": 0}
    job["dropout"] = 0.1 if method == "sft" else 0
    whole = gym.train(method, **job)
    stopped = gym.train(method, client=Client(stop_after=3), **job)
    assert stopped.ending is None and not Path(stopped.adapter).exists()
    resumed = gym.train(method, work=stopped.work, **job, microBatch=4 if method == "sft" else 2)
    assert [len(resumed.events[0]["curve"]), len(resumed.curve("loss"))] == [3, 3]
    assert resumed.before == whole.before
    torch.testing.assert_close(weights_of(resumed), weights_of(whole), rtol=0, atol=2e-4)

    again = gym.train(method, work=stopped.work, **job)
    assert again.curve("loss") == []
    torch.testing.assert_close(weights_of(again), weights_of(whole), rtol=0, atol=2e-4)


def test_ppo_resumes_from_a_checkpoint_that_calls_truncated_cut_off(gym, reward):
    job = {"params": {"reward": reward}, "epochs": 1, "checkpointSeconds": 0}
    first = gym.train("ppo", **job)
    [progress] = first.work.glob("checkpoints/*/progress.json")
    progress.write_text(progress.read_text().replace('"truncated"', '"cutOff"'))
    resumed = gym.train("ppo", work=first.work, **job)
    assert resumed.before == first.before
    kept = resumed.events[0]["curve"]
    assert [point["metrics"]["truncated"] for point in kept] == first.curve("truncated")


def test_ppo_continues_an_adapter_and_measures_from_the_bare_model(gym, reward):
    params = {"from": gym.train("sft").adapter, "reward": reward}
    assert gym.train("ppo", params=params).curve("kl")[0] > 0.01


def test_an_adapter_loads_in_plain_peft_and_merges(gym, folder, session, tmp_path):
    trained = gym.train("sft", params={"examples": [{"prompt": "", "answers": ["Be kind."]}]})
    tokens = torch.tensor([[*byte_tokenizer().encode("Be kind."), END]])
    loss = AutoPeftModelForCausalLM.from_pretrained(trained.adapter)(tokens, labels=tokens).loss
    assert loss.item() == pytest.approx(loss_of(trained.after), rel=1e-4)

    params = {"folder": folder, "adapter": trained.adapter, "isReward": False, "out": str(tmp_path)}
    assert Client().call("merge", params).ending == {}
    merged = Session(tmp_path).generate(ask("Hi"))
    assert merged == session.generate(ask("Hi", adapter=trained.adapter))
    assert merged != session.generate(ask("Hi"))


def test_a_reward_model_scores_the_same_in_plain_peft_and_merged(reward, folder, tmp_path):
    def score(files):
        rows = [example("Q", "yes"), example("Q", "A much longer answer.")]
        return Client().call("score", {"reward": files, "examples": rows}).ending

    turns = [{"role": "user", "content": "Q"}, {"role": "assistant", "content": "yes"}]
    tokens = byte_tokenizer(reverse=True).apply_chat_template(turns, return_tensors="pt")
    plain = AutoPeftModelForSequenceClassification.from_pretrained(
        reward["adapter"], num_labels=1, pad_token_id=END
    )
    scores = score(reward)["scores"]
    assert scores[0] == pytest.approx(plain(**tokens).logits.item(), abs=1e-3)

    Client().call("merge", reward | {"isReward": True, "out": str(tmp_path)})
    assert score({"folder": str(tmp_path)})["scores"] == pytest.approx(scores, abs=1e-3)
    assert "not a reward model" in score({"folder": folder})["message"]
    assert "reward model" in Session(folder, adapter=reward["adapter"]).loading["message"]


def test_a_reward_model_starts_with_no_preference_and_heeds_margins(gym):
    trained = gym.train("reward", params={"examples": [example("Q", "a", "b", margin=2)]})
    assert mean(trained.before, "margin") == 0
    assert [loss_of(trained.before), trained.curve("loss")[0]] == pytest.approx(
        [math.log(1 + math.e**2)] * 2
    )


def test_only_the_answer_is_learned_and_text_cannot_end_its_turn(folder):
    model = load_model(folder, 512, "cpu")
    row = encode_row(model, "sft", 0, example("Q", "a<|end|>b"))
    assert model.tokenizer.decode(row.prompt).endswith("<|start|>assistant\n")
    assert (model.decode(row.answers[0]), row.answers[0].count(END)) == ("a<|end|>b", 1)


def test_long_rows_are_counted(gym):
    rows = [*examples_for("sft", 3), example("Q" * 200, "yes")]
    trained = gym.train("sft", params={"examples": rows, "heldOut": rows[2:]})
    assert trained.events[0]["rows"] == {
        "training": {"used": 3, "tooLong": 1},
        "heldOut": {"used": 1, "tooLong": 1},
    }
    assert "Every held-out row" in gym.train("sft", params={"heldOut": rows[3:]}).ending["message"]


def test_settings_reach_the_adapter(gym):
    trained = gym.train("sft", rank=2, alpha=3, dropout=0.25, targetModules=["o_proj"])
    config = json.loads(Path(trained.adapter, "adapter_config.json").read_text())
    assert [config[key] for key in ("r", "lora_alpha", "lora_dropout")] == [2, 3, 0.25]
    assert config["target_modules"] == trained.events[0]["targetModules"] == ["o_proj"]
    assert '"v_prog"' in gym.train("sft", targetModules=["q_proj", "v_prog"]).ending["message"]


@pytest.mark.parametrize("method", METHODS[:3])
def test_a_loss_that_is_not_a_number_is_an_error(gym, method, tmp_path):
    network = random_network()
    network.model.embed_tokens.weight.data[byte_tokenizer().encode("?")] = torch.nan
    params = {"folder": save_model(tmp_path, network), "heldOut": examples_for(method, 1)}
    trained = gym.train(method, params=params, batchSize=1, checkpointSeconds=0)
    assert "loss is not a number" in trained.ending["message"]
    assert not Path(trained.adapter).exists() and not (trained.work / "checkpoints").exists()


def test_a_model_with_no_template_trains_only_on_text(gym, tmp_path):
    params = {"folder": save_model(tmp_path, random_network(), template=None)}
    assert ":false" in gym.train("sft", params=params).ending["message"]
    pairs = [{"prompt": prompt, "answers": [" blue", " green"]} for prompt in ("It is", "")]
    assert mean(gym.train("dpo", params=params | {"examples": pairs}).after, "margin") > 0
