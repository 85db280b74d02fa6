"""Writes a tiny Gemma 2 with random weights, a token for each byte, and a window of 256 tokens."""

import sys

import gguf
import numpy as np

WIDTH, HIDDEN, LAYERS, HEADS = 64, 128, 2, 2
TOKENS = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]

writer = gguf.GGUFWriter(sys.argv[1], "gemma2")
writer.add_context_length(4096)
writer.add_sliding_window(256)
writer.add_embedding_length(WIDTH)
writer.add_feed_forward_length(HIDDEN)
writer.add_block_count(LAYERS)
writer.add_head_count(HEADS)
writer.add_layer_norm_rms_eps(1e-6)
writer.add_tokenizer_model("llama")
writer.add_token_list(TOKENS)
writer.add_token_scores([0.0] * len(TOKENS))
writer.add_token_types([2, 3, 3] + [6] * 256)
writer.add_chat_template("{% for message in messages %}{{ message.content }}{% endfor %}")

random = np.random.default_rng(1)


def add_matrix(name, rows, columns, spread=0.2):
    values = random.standard_normal((rows, columns)) * spread
    writer.add_tensor(f"{name}.weight", values.astype("f4"))


def add_norm(name):
    writer.add_tensor(f"{name}.weight", np.ones(WIDTH, "f4"))


add_matrix("token_embd", len(TOKENS), WIDTH, 0.02)
add_norm("output_norm")
for layer in range(LAYERS):
    for name in ["attn_norm", "post_attention_norm", "ffn_norm", "post_ffw_norm"]:
        add_norm(f"blk.{layer}.{name}")
    for name in ["attn_q", "attn_k", "attn_v", "attn_output"]:
        add_matrix(f"blk.{layer}.{name}", WIDTH, WIDTH)
    add_matrix(f"blk.{layer}.ffn_gate", HIDDEN, WIDTH)
    add_matrix(f"blk.{layer}.ffn_up", HIDDEN, WIDTH)
    add_matrix(f"blk.{layer}.ffn_down", WIDTH, HIDDEN)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
