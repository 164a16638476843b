"""Works through whole texts: large ones one at a time, in a child process whose memory is capped and given back."""

import pickle
import threading
from collections.abc import Callable, Collection
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from django.conf import settings

from research.connections import release_connection
from research.documents.aside import Aside
from research.tools.texts import length_up_to

T = TypeVar("T")
LARGE = 2_000_000  # characters
_one_at_a_time = threading.Lock()


def over_texts(digests: Collection[str], function: Callable[..., T], *arguments: Any) -> T:
    """`function(*arguments)`, which reads these texts and nothing else, so that its result can be kept."""
    if sum(length_up_to(digest, LARGE) for digest in digests) < LARGE:
        return function(*arguments)
    release_connection()
    with _one_at_a_time:  # those who wait for the same result then find it kept
        return _aside(function, *arguments)


@lru_cache(maxsize=8)
def _aside(function: Callable[..., Any], *arguments: Any) -> Any:
    with TemporaryDirectory(dir=settings.DATA_DIR) as folder, Aside() as aside:
        file = Path(folder) / "errand"
        file.write_bytes(pickle.dumps((function, arguments)))
        aside.call(_answer, str(file))
        with file.open("rb") as answer:
            return pickle.load(answer)


def _answer(path: str) -> None:
    function, arguments = pickle.loads(Path(path).read_bytes())
    with Path(path).open("wb") as answer:
        pickle.dump(function(*arguments), answer)
