"""Turns a Llama-style safetensors checkpoint into one quantised GGUF file, a tensor at a time.

Working tensor by tensor keeps the peak near 1 GB, where quantising a loaded model takes three times its size.
"""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16, which the checkpoints use)
import numpy as np
from safetensors import safe_open

from research.llm.errors import ModelRefused
from research.text.messages import Message

# Architecture in GGUF, and the name of the tokenizer's splitting rule, by the checkpoint's model_type and vocabulary.
ARCHITECTURES = {"smollm3": gguf.MODEL_ARCH.SMOLLM3, "llama": gguf.MODEL_ARCH.LLAMA}
SPLITTING_RULES = {128256: "llama-bpe", 49152: "smollm"}
ROWS_AT_ONCE = 4096
# These few tensors lose most at 4 bits, and cost little at 8.
KEPT_AT_8_BITS = ("token_embd", "output", "attn_v", "attn_k")


def convert(checkpoint: Path, target: Path, progress: Callable[[float], None]) -> None:
    config = json.loads((checkpoint / "config.json").read_bytes())
    if (
        config.get("model_type") not in ARCHITECTURES
        or config.get("vocab_size") not in SPLITTING_RULES
        or config.get("rope_scaling")
    ):
        raise ModelRefused(
            Message(
                "builtin_not_quantisable",
                "Redraft can only quantise SmolLM2 and SmolLM3 checkpoints. Set REDRAFT_LOCAL_MODEL to a GGUF file, "
                "or to a hub repository that has one.",
            )
        )
    architecture = ARCHITECTURES[config["model_type"]]
    unfinished = target.with_suffix(".part")
    writer = gguf.GGUFWriter(unfinished, gguf.MODEL_ARCH_NAMES[architecture], use_temp_file=True)
    _describe_network(writer, config)
    _describe_tokenizer(writer, checkpoint, config["vocab_size"])
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for share, original_name, tensor in _tensors(checkpoint):
        name = names.get_name(original_name, try_suffixes=(".weight",)) or original_name
        if "attn_q" in name:
            tensor = _interleave_rotary(tensor, config["num_attention_heads"])
        elif "attn_k" in name:
            tensor = _interleave_rotary(tensor, config["num_key_value_heads"])
        _add_quantised(writer, name, tensor)
        progress(share)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.replace(target)


def _tensors(checkpoint: Path) -> Iterator[tuple[float, str, np.ndarray]]:
    files = sorted(checkpoint.glob("*.safetensors"))
    total, seen = sum(file.stat().st_size for file in files), 0
    for file in files:
        with safe_open(file, "numpy") as shard:
            names = shard.keys()
        for name in names:
            # Opened anew each time, so that pages already read leave this process's memory.
            with safe_open(file, "numpy") as shard:
                tensor = shard.get_tensor(name)
            seen += tensor.nbytes
            yield seen / total, name, tensor


def _interleave_rotary(weights: np.ndarray, heads: int) -> np.ndarray:
    """Checkpoints keep each head's rotary pairs in two halves; llama.cpp wants them side by side."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _add_quantised(writer: gguf.GGUFWriter, name: str, tensor: np.ndarray) -> None:
    if tensor.ndim == 1:
        writer.add_tensor(name, tensor.astype(np.float32))
        return
    precise = name.split(".")[-2] in KEPT_AT_8_BITS
    kind = gguf.GGMLQuantizationType.Q8_0 if precise else gguf.GGMLQuantizationType.Q4_0
    slices = (tensor[start : start + ROWS_AT_ONCE] for start in range(0, len(tensor), ROWS_AT_ONCE))
    writer.add_tensor(
        name, np.concatenate([gguf.quantize(rows.astype(np.float32), kind) for rows in slices]), raw_dtype=kind
    )


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])


def _describe_tokenizer(writer: gguf.GGUFWriter, checkpoint: Path, size: int) -> None:
    tokenizer = json.loads((checkpoint / "tokenizer.json").read_bytes())
    added = {token["id"]: token for token in tokenizer["added_tokens"]}
    texts = {number: text for text, number in tokenizer["model"]["vocab"].items()}
    texts |= {number: token["content"] for number, token in added.items()}
    kinds = {
        n: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED for n, token in added.items()
    }
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(SPLITTING_RULES[size])
    writer.add_token_list([texts[number] for number in range(size)])
    writer.add_token_types([kinds.get(number, gguf.TokenType.NORMAL) for number in range(size)])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(checkpoint, load_merges=True).add_to_gguf(writer, quiet=True)
