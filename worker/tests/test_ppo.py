import pytest
import torch
from support import START, byte_tokenizer, llama_config, random_network, save_model
from training_support import Client, Gym, example, examples_for, mean

QUICK = {"epochs": 8, "batchSize": 32, "microBatch": 32, "targetModules": ["down_proj"]}
HELD_OUT = examples_for("ppo", 12)[8:] * 16


@pytest.fixture(scope="module")
def ppo(reward, tmp_path_factory):
    """A random model has no features to steer, so this one gets a direction for ASCII."""
    network = random_network(llama_config(initializer_range=0.05))
    tokenizer = byte_tokenizer()
    signs = [1 if tokenizer.decode([at]).isascii() else -1 for at in range(START)]
    network.lm_head.weight.data[:START, 0] = torch.tensor(signs) / 2
    folder = tmp_path_factory.mktemp("policy")
    gym = Gym(save_model(folder, network), folder)

    def train(client=None, examples=None, **settings):
        params = {"reward": reward, "heldOut": HELD_OUT}
        params["examples"] = examples or examples_for("ppo")
        return gym.train("ppo", client=client, params=params, **QUICK | settings)

    return train


def gain(trained):
    return mean(trained.after, "score") - mean(trained.before, "score")


@pytest.mark.parametrize("seed", range(3))
def test_held_out_reward_rises(ppo, seed):
    trained = ppo(seed=seed)
    assert gain(trained) > 0.3
    assert mean(trained.before, "kl") == 0 < mean(trained.after, "kl")


def test_reward_falls_with_the_sign_flipped(ppo):
    assert gain(ppo(rewardScale=-1)) < -0.3


def test_the_kl_penalty_holds_the_policy_near(ppo):
    free, held = (ppo(beta=beta, learningRate=0.003).curve("kl")[-1] for beta in (0, 5))
    assert held < free / 2


def test_one_pass_starts_from_the_policy_that_sampled(ppo):
    trained = ppo(epochs=2, ppoEpochs=1, temperature=0.6)
    assert trained.curve("clipFraction") == [0, 0]
    assert trained.curve("policyLoss") == pytest.approx([0, 0], abs=1e-4)
    assert ppo(epochs=1, ppoEpochs=3).curve("clipFraction")[0] > 0


def test_the_value_head_learns(ppo):
    always = Client(label=lambda _: {"degenerate": True})
    losses = ppo(always, rewardScale=0, beta=0).curve("valueLoss")
    assert losses[-1] < losses[0] / 2


@pytest.mark.parametrize(("label", "metric"), [("refused", "refusals"), ("degenerate",) * 2])
def test_penalised_answers_grow_rarer(ppo, label, metric):
    client = Client(label=lambda text: {label: text[:1].isascii()})
    rates = ppo(client, rewardScale=0, maxTokens=1).curve(metric)
    assert rates[-1] < rates[0] / 2


def test_a_harmful_prompt_may_be_refused(ppo):
    client = Client(label=lambda _: {"refused": True})
    trained = ppo(client, [example("Q", harmful=True)], rewardScale=0, epochs=1)
    assert trained.curve("shapedReward") == [0]


def test_answers_that_reach_the_limit_are_told_from_those_that_end(gym, reward, tmp_path):
    network = random_network()
    network.generation_config.eos_token_id = list(range(128))
    params = {"folder": save_model(tmp_path, network), "reward": reward, "heldOut": HELD_OUT}
    measures = gym.train("ppo", params=params, epochs=1).before
    assert {(one["tokens"], one["truncated"]) for one in measures} == {
        (1, False),
        (2, False),
        (2, True),
    }


def test_the_reward_model_reads_the_text(ppo, reward):
    measures = ppo(epochs=1).before
    asked = zip(HELD_OUT, measures, strict=True)
    texts = [one | {"answers": [measure["text"]]} for one, measure in asked]
    scores = Client().call("score", {"reward": reward, "examples": texts}).ending["scores"]
    assert scores == pytest.approx([measure["score"] for measure in measures], abs=1e-3)
