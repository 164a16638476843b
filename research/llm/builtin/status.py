"""The file through which the built-in model's process tells every Redraft process on the machine how it is doing."""

import os
import tempfile
from pathlib import Path

from pydantic import BaseModel

from research.text.messages import MessageText

RUNNING_LOCK = "running.lock"
_FILE = "status.json"


class Status(BaseModel):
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
