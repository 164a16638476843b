"""The file through which the built-in model's process tells every Redraft process on the machine how it is doing."""

import os
import tempfile
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel

from research.text.messages import MessageText

RUNNING_LOCK = "running.lock"
_FILE = "status.json"


def this_container() -> str:
    """Containers that share the folder share its locks, but neither loopback nor process ids."""
    spaces = (Path("/proc/self/ns", kind) for kind in ("net", "pid"))
    return " ".join(str(space.readlink()) for space in spaces if space.is_symlink())


class Status(BaseModel):
    container: str = ""
    pid: int = 0
    wanted: str = ""
    message: MessageText = ""
    error: MessageText = ""
    name: str = ""
    url: str = ""
    key: str = ""
    window: int = 0

    def write(self, folder: Path) -> None:
        handle, unfinished = tempfile.mkstemp(dir=folder)  # readable by its owner alone, as it holds the key
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(self.model_dump_json())
        Path(unfinished).replace(folder / _FILE)


def read_status(folder: Path) -> Status:
    try:
        return Status.model_validate_json((folder / _FILE).read_bytes())
    except FileNotFoundError:
        return Status()


def is_running(folder: Path) -> bool:
    try:
        with FileLock(folder / RUNNING_LOCK, timeout=0):
            return False
    except Timeout:
        return True


def runs_elsewhere(folder: Path) -> bool:
    return read_status(folder).container not in ("", this_container()) and is_running(folder)
