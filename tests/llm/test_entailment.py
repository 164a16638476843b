"""The entailment model's runner, on a tiny checkpoint with random weights."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from research.llm.entailment.loading import classifier
from research.llm.errors import ModelRefused

WIDTH, SPAN, WORDS = 8, 4, ["[UNK]", "[SEP]", "dogs", "bite", "men"]


@pytest.fixture
def model(tmp_path):
    layer = "deberta.encoder.layer.0"
    linears = [f"{layer}.attention.self.{part}_proj" for part in ("query", "key", "value")]
    linears += [f"{layer}.{part}.dense" for part in ("attention.output", "intermediate", "output")] + ["pooler.dense"]
    norms = ["deberta.embeddings", "deberta.encoder", f"{layer}.attention.output", f"{layer}.output"]
    shapes = {f"{name}.weight": (WIDTH, WIDTH) for name in linears} | {f"{name}.bias": (WIDTH,) for name in linears}
    shapes |= {f"{name}.LayerNorm.{part}": (WIDTH,) for name in norms for part in ("weight", "bias")}
    shapes |= {"classifier.weight": (2, WIDTH), "classifier.bias": (2,)}
    shapes |= {"deberta.embeddings.word_embeddings.weight": (len(WORDS), WIDTH)}
    shapes |= {"deberta.encoder.rel_embeddings.weight": (2 * SPAN, WIDTH)}
    rng = np.random.default_rng(1)
    weights = {name: rng.normal(0, 0.5, shape).astype(np.float16) for name, shape in shapes.items()}
    save_file(weights, tmp_path / "model.safetensors")
    config = {"num_hidden_layers": 1, "num_attention_heads": 2, "position_buckets": SPAN, "layer_norm_eps": 1e-7}
    config |= {"max_position_embeddings": 16, "id2label": {"0": "ENTAILMENT", "1": "neutral"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    vocabulary = {"type": "WordLevel", "vocab": {word: n for n, word in enumerate(WORDS)}, "unk_token": "[UNK]"}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "model": vocabulary,
    }
    (tmp_path / "tokenizer.json").write_text(json.dumps(tokenizer))
    return classifier(str(tmp_path), print)


def test_it_gives_chances_that_depend_on_the_order_of_words(model):
    chances = model("dogs bite men", "dogs bite")
    assert (set(chances), sum(chances.values())) == ({"entailment", "neutral"}, pytest.approx(1))
    assert chances != model("dogs men bite", "dogs bite")


def test_the_end_of_a_long_claim_is_read(model):
    assert model("dogs bite " * 20, "men") != model("dogs bite " * 20, "dogs")


def test_a_marker_in_a_text_is_text(model):
    assert model("dogs [SEP] men", "men") == model("dogs unheard men", "men")


def test_a_folder_without_a_model_is_refused_with_the_cure(tmp_path):
    with pytest.raises(ModelRefused, match="REDRAFT_ENTAILMENT_MODEL"):
        classifier(str(tmp_path), print)
