import json

import pytest
from peft import LoraConfig, get_peft_model
from support import SIZES, Session, ask, llama_config, random_network, save_model
from transformers import GPT2Config


def save_adapter(folder, lora=None, **changes):
    usual = {"target_modules": ["q_proj", "v_proj"], "init_lora_weights": False, "lora_alpha": 64}
    lora = LoraConfig(**usual | (lora or {}))
    adapted = get_peft_model(random_network(llama_config(**changes)), lora)
    adapted.save_pretrained(folder)
    return adapted


def test_an_adapter_gives_the_replies_of_its_merged_model(folder, session, tmp_path):
    merged = save_adapter(tmp_path / "adapter").merge_and_unload()
    expected = Session(save_model(tmp_path / "merged", merged)).generate(ask("Hi"))
    assert session.generate(ask("Hi", adapter=str(tmp_path / "adapter"))) == expected
    assert session.generate(ask("Hi")) != expected


def test_adapters_take_turns_on_one_loaded_model(folder, tmp_path, monkeypatch):
    save_adapter(tmp_path / "a")
    save_adapter(tmp_path / "b", lora={"target_modules": ["up_proj"], "r": 2})
    asks = [ask("Hi", adapter=name and str(tmp_path / name)) for name in ("a", "b", None)]
    expected = [Session(folder).generate(one) for one in asks]
    assert len({reply["text"] for [reply] in expected}) == 3
    session = Session(folder)
    monkeypatch.setattr("elenchus_worker.host.load_model", None)
    assert [session.generate(one) for one in asks * 2] == expected * 2


def test_no_adapter_leaves_a_trace(folder, session, tmp_path):
    bare = session.generate(ask("Hi"))
    rewriting = save_adapter(tmp_path / "head", lora={"modules_to_save": ["lm_head"]})
    rewriting.lm_head.modules_to_save["default"].weight.data.neg_()
    rewriting.save_pretrained(tmp_path / "head")
    save_adapter(tmp_path / "misfit", num_hidden_layers=3)
    for name in ("head", "misfit"):
        assert session.generate(ask("Hi", adapter=str(tmp_path / name))) != bare
        assert session.generate(ask("Hi")) == bare


@pytest.mark.parametrize(
    "changes", [{"num_hidden_layers": 1}, {"num_hidden_layers": 3}, {"hidden_size": 16}]
)
def test_an_adapter_of_another_model_is_refused(folder, tmp_path, changes):
    save_adapter(tmp_path, **changes)
    assert "does not fit" in Session(folder, adapter=str(tmp_path)).loading["message"]


def test_missing_weights_are_not_made_up(tmp_path):
    assert "lm_head" in Session(save_model(tmp_path, random_network().model)).loading["message"]


def test_a_missing_tokenizer_is_not_made_up(tmp_path):
    random_network(GPT2Config(n_embd=8, n_layer=1, n_head=1, **SIZES)).save_pretrained(tmp_path)
    assert "tokenizer" in Session(tmp_path).loading["message"]


def test_code_in_a_model_folder_is_not_run(tmp_path):
    save_model(tmp_path)
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert "never run" in Session(tmp_path).loading["message"]
    assert not (tmp_path / "ran").exists()


def test_loading_tells_whether_there_is_a_chat_template(session, tmp_path):
    assert session.loading == {"hasChatTemplate": True}
    assert Session(save_model(tmp_path, template=None)).loading == {"hasChatTemplate": False}
