"""Fetches the entailment model at its first use, and keeps it in memory."""

import threading
from pathlib import Path

import huggingface_hub as hub

from research.llm.builtin.catalogue import Say, fetch
from research.llm.entailment.deberta import FILES, Classifier
from research.llm.errors import Interrupted, ModelRefused
from research.text.messages import Message

_loaded: dict[str, Classifier] = {}
_loading = threading.Lock()


def classifier(name: str, say: Say) -> Classifier:
    """`name` is on the hub, or a folder."""
    with _loading:
        if name not in _loaded:
            _loaded[name] = _load(name, say)
        return _loaded[name]


def _load(name: str, say: Say) -> Classifier:
    try:
        return Classifier(_folder(name, say))
    except (ModelRefused, Interrupted):
        raise
    except Exception as error:  # the hub's client, the tokenizer and the reader of weights each raise their own
        raise ModelRefused(
            Message(
                "entailment_not_loaded",
                "The checker's model, %(name)s, could not be loaded (%(kind)s). Check the network, or set "
                "REDRAFT_ENTAILMENT_MODEL to a folder with a DeBERTa-v3 entailment model, or set OPENAI_API_KEY.",
                name=name,
                kind=type(error).__name__,
            )
        ) from error


def _folder(name: str, say: Say) -> Path:
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    kept = [hub.try_to_load_from_cache(name, file) for file in FILES]
    if all(isinstance(path, str) for path in kept):  # so that it needs no network after the first time
        return Path(str(kept[0])).parent
    folder = fetch(name, list(FILES), say)[0].parent
    say("")
    return folder
