import pytest
import torch
from peft import LoraConfig, get_peft_model
from support import llama_config, random_network
from transformers import CONFIG_MAPPING

from elenchus_worker.shared_prefixes import MODEL_TYPES, sharing_prefixes

TOKENS = torch.tensor([[1, 2, 3, 4, 5], [1, 2, 3, 9, 0], [7, 2, 3, 0, 0], [1, 2, 0, 0, 0]])
MASK = (TOKENS > 0).long()


@pytest.mark.parametrize("model_type", MODEL_TYPES)
def test_scores_and_gradients_are_those_of_the_plain_model(model_type):
    network = random_network(llama_config(CONFIG_MAPPING[model_type], pad_token_id=0, head_dim=8))
    get_peft_model(network, LoraConfig(target_modules="all-linear", init_lora_weights=False))
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    worked_on = []
    network.model.layers[0].mlp.down_proj.register_forward_pre_hook(
        lambda _, args: worked_on.append(args[0].shape[:-1].numel())
    )

    def results():
        logits = network(input_ids=TOKENS, attention_mask=MASK).logits[MASK.bool()]
        return logits, torch.autograd.grad(logits.square().mean(), weights)

    with sharing_prefixes(network):
        shared = results()
    torch.testing.assert_close(shared, results(), rtol=1e-3, atol=1e-4)
    assert worked_on == [9, 20]
