"""Fetching a model from a loopback hub that, like some mirrors, lists no sizes and no trees."""

import json
import shutil
import subprocess
import sys
import threading
from hashlib import sha256
from types import SimpleNamespace

import pytest
from huggingface_hub import constants, hf_api

from research.llm.builtin import catalogue, convert
from research.llm.builtin.catalogue import prepare
from research.llm.errors import ModelRefused
from tests.processes import ROOT, wait_for

NAME = "makers/tiny"
PARTS = ["q4_k_m/tiny-00001-of-00002.gguf", "q4_k_m/tiny-00002-of-00002.gguf"]


class Hub:
    def __init__(self):
        self.files, self.is_gated, self.fetched = ["tiny.gguf"], False, []
        self.stalls_at, self.released = None, threading.Event()

    def answer(self, request):
        name = request.path.partition("/resolve/")[2].partition("/")[2]
        listing = {"id": NAME, "siblings": [{"rfilename": file} for file in self.files]}
        body = name.encode().ljust(1000) if name else json.dumps(listing).encode()
        request.send_response(401 if self.is_gated and name else 404 if "/tree/" in request.path else 200)
        headers = {"Content-Length": str(len(body)), "ETag": sha256(body).hexdigest(), "X-Repo-Commit": "a" * 40}
        for header in (headers | ({"X-Error-Code": "GatedRepo"} if self.is_gated else {})).items():
            request.send_header(*header)
        request.end_headers()
        if request.command == "GET":
            if self.stalls_at == name:
                self.released.wait()
            self.fetched += [name] if name else []
            request.wfile.write(body)


@pytest.fixture
def hub(serve, tmp_path, monkeypatch):
    hub = Hub()
    hub.url, hub.cache = serve(lambda request: hub.answer(request)), tmp_path / "hub"
    monkeypatch.setattr(hf_api.api, "endpoint", hub.url)
    values = {
        "ENDPOINT": hub.url,
        "HUGGINGFACE_CO_URL_TEMPLATE": hub.url + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(hub.cache),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        "HF_HUB_DISABLE_TELEMETRY": True,
    }
    for name, value in values.items():
        monkeypatch.setattr(constants, name, value)
    yield hub
    hub.released.set()


def quietly(message):
    pass


def test_a_checkpoint_is_downloaded_with_progress_and_shrunk(hub, tmp_path, monkeypatch):
    hub.files, said = ["config.json", "model.safetensors", "onnx/model.onnx"], []
    monkeypatch.setattr(convert, "convert", lambda folder, kept, progress: shutil.copy(folder / hub.files[1], kept))
    assert prepare(NAME, tmp_path, said.append).read_text().strip() == "model.safetensors"
    assert hub.fetched == hub.files[:2]
    wait_for(lambda: any("Downloading makers/tiny" in message for message in said), 10)


def test_a_split_model_comes_whole_and_keeps_the_names_of_its_parts(hub, tmp_path):
    hub.files = ["f16/tiny-00001-of-00002.gguf", *PARTS]
    first, again = prepare(NAME, tmp_path, quietly), prepare(NAME, tmp_path, quietly)
    assert hub.fetched == PARTS
    assert first == again and first.match(PARTS[0])


def test_a_model_is_fetched_again_once_the_hubs_cache_was_emptied(hub, tmp_path):
    prepare(NAME, tmp_path, quietly)
    shutil.rmtree(hub.cache)
    assert prepare(NAME, tmp_path, quietly).read_text().strip() == "tiny.gguf"


def test_a_gated_model_names_the_token(hub, tmp_path):
    hub.is_gated = True
    with pytest.raises(ModelRefused, match="HF_TOKEN"):
        prepare(NAME, tmp_path, quietly)


def test_a_silent_hub_is_given_up(hub, tmp_path, monkeypatch):
    hub.stalls_at = ""
    monkeypatch.setattr(catalogue, "_LOOKUP_SECONDS", 0.2)
    with pytest.raises(ModelRefused, match="Timeout"):
        prepare(NAME, tmp_path, quietly)


def test_room_is_needed_where_the_download_goes_and_only_for_what_is_missing(hub, tmp_path, monkeypatch):
    kept = catalogue.kept_file(NAME, tmp_path)
    prepare(NAME, tmp_path, quietly)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=10))
    kept.unlink()
    assert prepare(NAME, tmp_path, quietly).exists()
    shutil.rmtree(hub.cache)
    with pytest.raises(ModelRefused, match=f"free disk in {hub.cache}"):
        prepare(NAME, tmp_path, quietly)


def test_a_download_that_is_cut_short_leaves_no_part_lying(hub, tmp_path):
    hub.stalls_at = "tiny.gguf"
    command = [sys.executable, "-m", "research.llm.builtin.server", tmp_path, NAME]
    environment = {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path), "HF_HUB_DISABLE_TELEMETRY": "1"}
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, cwd=ROOT):
        wait_for(lambda: list(hub.cache.rglob("*.incomplete")))
    assert not list(hub.cache.rglob("*.incomplete"))
