"""Which model runs when none is set, and how it gets from the hub to a file that llama.cpp loads."""

import re
import shutil
import threading
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import huggingface_hub as hub
import psutil
from huggingface_hub.errors import GatedRepoError

from research.llm.errors import ModelRefused
from research.text.messages import Message

GB = 1e9
_CHECKPOINT_FILES = re.compile(r"[^/]+\.(safetensors|jinja)|(config|tokenizer|tokenizer_config|chat_template)\.json")
_PREFERRED_QUANTISATIONS = ("q4_k_m", "q4_0", "q8_0", "")
_PART = re.compile(r"(?<=-)\d{5}(?=-of-\d{5}\.gguf$)")
_LOOKUP_SECONDS = 30  # the hub's client would wait for ever
_ROOM_TO_SHRINK = 0.7  # of a checkpoint's size
Say = Callable[[str], None]


class Candidate(NamedTuple):
    name: str
    memory: float
    window: int = 8192
    download: float = 0  # bytes, where known


CANDIDATES = (
    Candidate("HuggingFaceTB/SmolLM3-3B", 5 * GB, download=6.2 * GB),
    Candidate("HuggingFaceTB/SmolLM2-1.7B-Instruct", 3 * GB, window=4096, download=3.4 * GB),
)


def choose(wanted: str, free_memory: float | None = None) -> Candidate:
    """The model that was asked for, or else the largest that fits in the free memory."""
    if wanted:
        return Candidate(wanted, 0)
    free_memory = psutil.virtual_memory().available if free_memory is None else free_memory
    for candidate in CANDIDATES:
        if candidate.memory <= free_memory:
            return candidate
    raise ModelRefused(
        Message(
            "builtin_needs_memory",
            "The built-in model needs %(needed)s GB of free memory and this machine has %(free)s GB. Close other "
            "programs, or set OPENAI_API_KEY or OPENAI_BASE_URL.",
            needed=f"{CANDIDATES[-1].memory / GB:.0f}",
            free=f"{free_memory / GB:.1f}",
        )
    )


def kept_file(name: str, folder: Path) -> Path:
    return folder / (re.sub(r"[^\w.-]+", "--", name).strip("-.") + ".gguf")


def prepare(name: str, folder: Path, say: Say) -> Path:
    """The GGUF file for a hub name, a folder or a file. What it had to make is kept in `folder`."""
    kept = kept_file(name, folder)
    if kept.exists():
        return kept.readlink() if kept.is_symlink() else kept  # llama.cpp finds a split model's parts by their name
    place = Path(name).expanduser()
    if not place.exists():
        place = _download(name, folder, say)
        if place.is_file():
            kept.unlink(missing_ok=True)  # a link into a cache that was emptied
            kept.symlink_to(place)
    if place.is_file():
        return place
    if ready := _best_gguf([str(path) for path in place.rglob("*.gguf")]):
        return Path(ready[0])
    if not (place / "config.json").exists():
        raise ModelRefused(
            Message(
                "builtin_not_in_folder",
                "%(name)s holds no model. Set REDRAFT_LOCAL_MODEL to a GGUF file, or a folder with one.",
                name=name,
            )
        )
    from research.llm.builtin.convert import convert

    convert(
        place,
        kept,
        lambda share: say(
            Message(
                "builtin_shrinking",
                "Shrinking %(name)s to 4 bits, once only: %(share)s",
                name=name,
                share=f"{share:.0%}",
            )
        ),
    )
    return kept


def _best_gguf(paths: list[str]) -> list[str]:
    """One file, or all the parts of a split model in order."""
    files = sorted(path for path in paths if path.endswith(".gguf") and "mmproj" not in path)
    best = next((path for kind in _PREFERRED_QUANTISATIONS for path in files if kind in path.lower()), "")
    return [path for path in files if _PART.sub("", path) == _PART.sub("", best)]


def _download(name: str, folder: Path, say: Say) -> Path:
    """Gives a GGUF file, or a checkpoint's folder."""
    say(Message("builtin_looking_up", "Looking up %(name)s on huggingface.co", name=name))
    try:
        files = [file.rfilename for file in hub.model_info(name, timeout=_LOOKUP_SECONDS).siblings or []]
        if quantised := _best_gguf(files):
            return fetch(name, quantised, say)[0]
        if checkpoint := [file for file in files if _CHECKPOINT_FILES.fullmatch(file)]:
            return fetch(name, checkpoint, say, shrunk_into=folder)[0].parent
    except ModelRefused:
        raise
    except GatedRepoError as error:
        raise ModelRefused(
            Message(
                "builtin_gated",
                "%(name)s is gated. Accept its terms on huggingface.co, and set HF_TOKEN to a token of that account.",
                name=name,
            )
        ) from error
    except Exception as error:  # the hub's client raises its own errors, its HTTP library's and the disk's
        raise ModelRefused(
            Message(
                "builtin_not_downloaded",
                "%(name)s could not be downloaded from huggingface.co (%(kind)s). Check the name and the network, or "
                "set REDRAFT_LOCAL_MODEL to a GGUF file on this machine, or set OPENAI_API_KEY.",
                name=name,
                kind=type(error).__name__,
            )
        ) from error
    raise ModelRefused(
        Message(
            "builtin_not_in_repository",
            "%(name)s holds no GGUF or safetensors model. Set REDRAFT_LOCAL_MODEL to one that does.",
            name=name,
        )
    )


def fetch(name: str, files: list[str], say: Say, shrunk_into: Path | None = None) -> list[Path]:
    # File by file, because mirrors of the hub may list no sizes and no trees.
    sizes = {file: hub.get_hf_file_metadata(hub.hf_hub_url(name, file)).size or 0 for file in files}
    total = sum(sizes.values())
    missing = sum(size for file, size in sizes.items() if not isinstance(hub.try_to_load_from_cache(name, file), str))
    needs = [(Path(hub.constants.HF_HUB_CACHE), float(missing))]
    _check_room(name, [*needs, (shrunk_into, _ROOM_TO_SHRINK * total)] if shrunk_into else needs)
    done = threading.Event()
    threading.Thread(target=_report_download, args=(name, total, done, say), daemon=True).start()
    try:
        return [Path(hub.hf_hub_download(name, file)) for file in files]
    finally:
        done.set()


def _check_room(name: str, needs: list[tuple[Path, float]]) -> None:
    """The hub's client only warns of a full disk. The folders may or may not share one."""
    by_disk: dict[int, float] = defaultdict(float)
    for folder, size in needs:
        folder.mkdir(parents=True, exist_ok=True)
        by_disk[disk := folder.stat().st_dev] += size
        if shutil.disk_usage(folder).free < by_disk[disk]:
            raise ModelRefused(
                Message(
                    "builtin_needs_disk",
                    "%(name)s needs %(size)s GB of free disk in %(folder)s. Make room first.",
                    name=name,
                    size=f"{by_disk[disk] / GB:.1f}",
                    folder=folder,
                )
            )


def _report_download(name: str, total: int, done: threading.Event, say: Say) -> None:
    blobs = Path(hub.constants.HF_HUB_CACHE) / f"models--{name.replace('/', '--')}" / "blobs"
    while not done.is_set():
        fetched = sum(file.stat().st_size for file in blobs.glob("*") if file.exists())
        share = min(1, fetched / max(total, 1))
        say(
            Message(
                "builtin_downloading",
                "Downloading %(name)s (%(size)s GB) from huggingface.co, once only: %(share)s",
                name=name,
                size=f"{total / GB:.1f}",
                share=f"{share:.0%}",
            )
        )
        done.wait(1)
