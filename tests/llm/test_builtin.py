"""The built-in model's route, on a tiny checkpoint with random weights."""

import json
import os

import numpy as np
import pytest
from filelock import FileLock
from safetensors.numpy import save_file

from research.engine import leases
from research.engine.settling import Attempt, settle
from research.llm.builtin import launcher
from research.llm.builtin.catalogue import CANDIDATES, GB, choose, prepare
from research.llm.builtin.status import RUNNING_LOCK, Status
from research.llm.client import Client
from research.llm.endpoint import Usage
from research.llm.errors import ModelRefused
from research.method.ports import BadReply, Prompt
from research.models import Job
from tests.driving import begin, work

WIDTH, VOCABULARY = 64, 49152


@pytest.fixture
def checkpoint(tmp_path):
    folder = tmp_path / "tiny"
    folder.mkdir()
    layer = [f"self_attn.{part}_proj" for part in "qkvo"] + [f"mlp.{part}_proj" for part in ("gate", "up", "down")]
    shapes = {f"layers.0.{name}": (WIDTH, WIDTH) for name in layer} | {"embed_tokens": (VOCABULARY, WIDTH)}
    shapes |= dict.fromkeys(["norm", "layers.0.input_layernorm", "layers.0.post_attention_layernorm"], (WIDTH,))
    rng = np.random.default_rng(0)
    save_file(
        {f"model.{n}.weight": rng.normal(size=s).astype("float16") for n, s in shapes.items()}, folder / "m.safetensors"
    )
    config = {"model_type": "llama", "vocab_size": VOCABULARY, "hidden_size": WIDTH, "intermediate_size": WIDTH}
    config |= {"num_hidden_layers": 1, "num_attention_heads": 2, "num_key_value_heads": 2, "eos_token_id": 0}
    config |= {"max_position_embeddings": 8192, "rope_theta": 10000.0, "rms_norm_eps": 1e-5}
    letters = ["<|im_end|>", *map(chr, range(33, 127)), *map(chr, range(256, 324)), "ab"]
    tokens = letters + [f"w{number}" for number in range(VOCABULARY - len(letters))]
    model = {"vocab": {token: number for number, token in enumerate(tokens)}, "merges": ["a b"]}
    tokenizer = {"model": model, "added_tokens": [{"id": 0, "content": "<|im_end|>", "special": True}]}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


@pytest.fixture(autouse=True)
def stop_children():
    yield
    for child in launcher._children:
        child.stdin.close()
        child.wait()


def test_a_smaller_model_is_taken_when_memory_is_short():
    assert [choose("", free * GB) for free in (16, 4)] == list(CANDIDATES)
    with pytest.raises(ModelRefused, match=r"free memory.*OPENAI_API_KEY"):
        choose("", 1 * GB)


def test_a_checkpoint_is_shrunk_once_with_progress_and_then_kept(checkpoint, tmp_path):
    first, second = [], []
    kept = prepare(str(checkpoint), tmp_path, first.append)
    assert prepare(str(checkpoint), tmp_path, second.append) == kept
    assert first[-1].endswith("100%") and not second
    assert prepare(str(kept), tmp_path, second.append) == kept  # a model that is quantised already


def test_it_answers_from_a_process_of_its_own_that_needs_its_key(checkpoint, tmp_path):
    usage = Usage()
    with launcher.take_turn(tmp_path / "models", str(checkpoint), lambda message: None) as endpoint:
        with pytest.raises(BadReply, match="length limit"):  # random weights never stop by themselves
            Client(endpoint).complete(Prompt("Hello", "there", max_tokens=4), usage)
        with pytest.raises(ModelRefused, match="API key"):
            Client(type(endpoint)(endpoint.base_url, endpoint.model)).complete(Prompt("a", "b", 4), usage)
    assert usage.output_tokens == 4


def test_a_folder_without_a_model_is_named_as_the_cause(tmp_path):
    turn = launcher.take_turn(tmp_path / "models", str(tmp_path), lambda message: None)
    with pytest.raises(ModelRefused, match="holds no model"), turn:
        pass


def test_a_worker_in_another_container_leaves_the_calls_to_the_one_that_has_the_model(db, standins, settings, tmp_path):
    settings.MODEL_DIR, settings.OPENAI_API_KEY, settings.OPENAI_BASE_URL = tmp_path, "", ""
    Status(container="another", pid=os.getpid(), url="http://127.0.0.1:9/v1").write(tmp_path)
    work(begin(), until=lambda query: Job.objects.exclude(role="tool").exists())
    with FileLock(tmp_path / RUNNING_LOCK):
        assert leases.claim() is None
        with pytest.raises(launcher.RunsElsewhere) as raised, launcher.take_turn(tmp_path, "", print):
            pass
    job = leases.claim()  # that container has gone
    settle(Attempt(job, error=raised.value))
    assert Job.objects.values_list("state", "faults", "research_pass__status").get(pk=job.pk) == ("ready", 0, "running")
