"""The one shape of text that all readers write."""

import re
from collections.abc import Iterable

from research.text.words import UNSPACED, printable

ENDS_SENTENCE = tuple(".!?。！？")
COLOUR_CODE = r"\x1b(?:\[[\d;:?]*[A-Za-z]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B(?=\x1b\[))"  # and cursor moves

_COLOUR_CODE = re.compile(COLOUR_CODE)
_WIDE = f"[{UNSPACED}、。，：；！？「」『』（）]"
_JOINT = re.compile(rf"(?<={_WIDE})\n(?={_WIDE})|(?:(?<=\w-)|(?<=\d–))\n(?!(?:and|or|und|oder) )(?=\w)")


def visible(text: str) -> str:
    return printable(_COLOUR_CODE.sub("", text).replace("\v", "\n"))


def one_line(text: str) -> str:
    """Text such as "# of units" gets a no-break space, which keeps it from being taken for a heading."""
    line = " ".join(visible(text).replace("\xad", "").split())
    return line.replace(" ", "\xa0", 1) if re.match("#+ ", line) else line


def unwrap(lines: Iterable[str]) -> str:
    """Joins hard-wrapped lines: with a space, except after a hyphen and within Chinese or Japanese."""
    return one_line(_JOINT.sub("", "\n".join(line.strip() for line in lines)))


def heading(text: str) -> str:
    return f"# {line}" if (line := one_line(text)) else ""


def code(text: str) -> str:
    """Code keeps its lines, in one fenced paragraph, so that a comment in it is never taken for a heading."""
    lines = [line.rstrip() for line in printable(text).splitlines() if line.strip()]
    return "\n".join(["```", *lines, "```"]) if lines else ""


def join(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, paragraphs))


def opening_heading(paragraphs: list[str]) -> str:
    return next((paragraph[2:] for paragraph in [*filter(None, paragraphs)][:3] if paragraph.startswith("# ")), "")
