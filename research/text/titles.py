"""A title says when its document is not in force, since its sentences read like facts all the same."""

import re

_NOT_IN_FORCE = "rejected|withdrawn|superseded|obsolete|deprecated|retracted|deferred|draft|proposed"
_STATED = re.compile(rf"\W*({_NOT_IN_FORCE})\b(?! standard)", re.IGNORECASE)
_IN_TITLE = re.compile(rf"(.+) \(({_NOT_IN_FORCE})\)", re.IGNORECASE | re.DOTALL)


def with_status(title: str, status: str) -> str:
    stated = _STATED.match(status)
    return f"{title} ({stated[1].lower()})" if title and stated and not _IN_TITLE.fullmatch(title) else title


def split_status(title: str) -> tuple[str, str]:
    """The bare title, and why the document is not in force; empty if it is."""
    marked = _IN_TITLE.fullmatch(title)
    return (marked[1], marked[2]) if marked else (title, "")
