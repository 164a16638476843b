"""The built-in model's own process: it prepares the model, then serves it on loopback until its parent goes."""

import os
import secrets
import sys
import threading
from pathlib import Path

import psutil
import xllamacpp
from filelock import FileLock

from research.llm.builtin.catalogue import choose, prepare
from research.llm.builtin.status import RUNNING_LOCK, Status, this_container
from research.llm.errors import ModelRefused
from research.text.messages import Message

_WARNINGS_ONLY = 2


def main(folder: Path, wanted: str) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    status = Status(container=this_container(), pid=os.getpid(), wanted=wanted)

    def say(message: str) -> None:
        status.model_copy(update={"message": message}).write(folder)

    with FileLock(folder / RUNNING_LOCK, timeout=2):
        try:
            say(Message("builtin_starting", "Starting the built-in model"))
            model = choose(wanted)
            file = prepare(model.name, folder, say)
        except ModelRefused as error:
            status.model_copy(update={"error": str(error)}).write(folder)
            return
        say(Message("builtin_loading", "Loading %(name)s", name=model.name))
        key = secrets.token_urlsafe()
        server = xllamacpp.Server(_parameters(file, model.window, key))
        ready = {"name": model.name, "url": f"{server.listening_address}/v1", "key": key, "window": model.window}
        status.model_copy(update=ready).write(folder)
        threading.Event().wait()


def _parameters(file: Path, window: int, key: str) -> xllamacpp.CommonParams:
    parameters = xllamacpp.CommonParams()
    parameters.model.path = str(file)
    parameters.n_ctx = window
    parameters.n_parallel = 1
    parameters.cache_ram_mib = 512
    parameters.api_keys = [key]
    parameters.ui = False
    parameters.verbosity = _WARNINGS_ONLY
    parameters.default_template_kwargs = {"enable_thinking": "false"}
    parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = psutil.cpu_count(logical=False) or 2
    return parameters


def _exit_with_parent() -> None:
    sys.stdin.read()  # ends when the parent does, however it dies
    try:
        # The hub's client never resumes a part of a file, and would leave its gigabytes lying.
        for file in psutil.Process().open_files():
            if file.path.endswith(".incomplete"):
                Path(file.path).unlink()
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
