"""Runs a DeBERTa-v3 classifier from its publisher's safetensors checkpoint, on NumPy alone."""

import json
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

Array = NDArray[np.float32]
FILES = ("config.json", "tokenizer.json", "model.safetensors")
_SPECIAL = re.compile(r"\[(CLS|SEP|PAD|MASK|UNK)\]")  # in a text, these would be read as the model's own markers
_WORDS = "deberta.embeddings.word_embeddings.weight"


class Classifier:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._file = safe_open(folder / "model.safetensors", "np")
        # Half of the file is its vocabulary, of which a text needs a few rows.
        names = set(self._file.keys()) - {_WORDS}
        self._weights = {n.removeprefix("deberta."): self._file.get_tensor(n).astype(np.float32) for n in names}
        self._layers = [f"encoder.layer.{index}" for index in range(self._config["num_hidden_layers"])]
        distances = self._norm("encoder", self._weights["encoder.rel_embeddings.weight"])
        self._distances = {
            layer: (self._heads(layer, "query", distances), self._heads(layer, "key", distances))
            for layer in self._layers
        }

    def __call__(self, first: str, second: str) -> dict[str, float]:
        """Each label's probability for a pair of texts."""
        # Nothing is cut off, lest half a claim pass for the whole. Positions are relative, so any length will do.
        tokens = self._tokenizer.encode([_SPECIAL.sub(r"(\1)", text) for text in (first, second)]).ids
        words = self._file.get_slice(_WORDS)
        states = self._norm(
            "embeddings", np.concatenate([words[token : token + 1] for token in tokens], dtype=np.float32)
        )
        buckets = self._buckets(len(tokens))
        for layer in self._layers:
            heard = self._linear(f"{layer}.attention.output.dense", self._attend(layer, states, buckets))
            states = self._norm(f"{layer}.attention.output", states + heard)
            wide = _gelu(self._linear(f"{layer}.intermediate.dense", states))
            states = self._norm(f"{layer}.output", states + self._linear(f"{layer}.output.dense", wide))
        chances = _softmax(self._linear("classifier", _gelu(self._linear("pooler.dense", states[0]))))
        return {label.lower(): float(chances[int(index)]) for index, label in self._config["id2label"].items()}

    def _attend(self, layer: str, states: Array, buckets: NDArray[np.int64]) -> Array:
        """Words attend to words, words to distances, and distances to words."""
        query, key, value = (self._heads(layer, part, states) for part in ("query", "key", "value"))
        far_query, far_key = (one[:, buckets.min() : buckets.max() + 1] for one in self._distances[layer])
        places, buckets = np.arange(len(states)), buckets - buckets.min()
        scores = query @ key.mT
        scores += (query @ far_key.mT)[:, places[:, None], buckets]
        scores += (key @ far_query.mT)[:, places[None, :], buckets]
        return (_softmax(scores / (3 * query.shape[-1]) ** 0.5) @ value).swapaxes(0, 1).reshape(states.shape)

    def _buckets(self, length: int) -> NDArray[np.int64]:
        """Near distances have a row each in the table, and far ones share rows on a log scale."""
        span, longest = self._config["position_buckets"], self._config["max_position_embeddings"]
        near, apart = span // 2, np.subtract.outer(np.arange(length), np.arange(length))
        stretch = np.log(np.maximum(abs(apart), near) / near) / np.log((longest - 1) / near)
        far = np.sign(apart) * (near + np.ceil(stretch * (near - 1)))
        return np.clip(np.where(abs(apart) <= near, apart, far) + span, 0, 2 * span - 1).astype(np.int64)

    def _heads(self, layer: str, part: str, states: Array) -> Array:
        projected = self._linear(f"{layer}.attention.self.{part}_proj", states)
        return projected.reshape(len(states), self._config["num_attention_heads"], -1).swapaxes(0, 1)

    def _linear(self, name: str, states: Array) -> Array:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, name: str, states: Array) -> Array:
        spread = np.sqrt(states.var(-1, keepdims=True) + self._config["layer_norm_eps"])
        scaled = (states - states.mean(-1, keepdims=True)) / spread
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(values: Array) -> Array:
    return 0.5 * values * (1 + np.tanh(0.7978846 * values * (1 + 0.044715 * values * values)))


def _softmax(scores: Array) -> Array:
    powers = np.exp(scores - scores.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)
