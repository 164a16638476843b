"""What a child process needs to run this same copy of Redraft."""

import os
import sys
from pathlib import Path


def import_path() -> dict[str, str]:
    """For its environment. Children start with -P, so that no file in the working folder passes for a module."""
    return {"PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), *sys.path[1:]])}
