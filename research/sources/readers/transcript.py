"""WebVTT and SubRip captions, as paragraphs that begin with their time and speaker."""

import re
from collections.abc import Iterator
from html import unescape

from research.sources.readers.decoding import decode
from research.sources.readers.prose import ENDS_SENTENCE, join, unwrap
from research.sources.reading import Reading

_TIMING = re.compile(r"^[ \t]*((?:\d+:)?\d+:\d+)(?:[.,]\d+)?[ \t]*-->.*\n?", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]*)>")
_NAMED = re.compile(r"(?:>> ?|- ?)?((?:[^\W\d][\w.'’-]*,? ?){1,4}): (.*)")
_MARKUP = re.compile(r"<rt>.*?</rt>|</?(?:[biuvc]|lang|ruby|font)(?:[. ][^>]*)?>|<[\d:.]+>|\{\\[^}]*\}", re.IGNORECASE)
_FULL, _OVERFULL = 500, 1500  # characters, after which a paragraph ends with its sentence, or at once


def read_transcript(data: bytes) -> Reading:
    turns: list[tuple[str, str, list[str]]] = []
    for time, speaker, line in _lines(decode(data)):
        if not turns or speaker not in (None, turns[-1][1]) or _is_full(turns[-1][2]):
            turns.append((time, speaker or (turns[-1][1] if turns and speaker is None else ""), []))
        turns[-1][2].append(line)
    return Reading(join(unwrap([f"[{time}]", f"{name}:" if name else "", *lines]) for time, name, lines in turns))


def _is_full(lines: list[str]) -> bool:
    return sum(map(len, lines)) > (_FULL if lines[-1].endswith(ENDS_SENTENCE) else _OVERFULL)


def _lines(text: str) -> Iterator[tuple[str, str | None, str]]:
    """Each line with its time, and its speaker: None if it goes on from the line before, empty if not known."""
    rolls = bool(re.search(r"<[\d:.]+><c>", text))  # automatic captions show each line again above the next
    _, *cues = _TIMING.split(text)
    last, was_voiced = "", False
    for time, cue in zip(cues[::2], cues[1::2], strict=True):
        # After an empty line come notes, and the next cue's number or name.
        lines = re.split(r"(?:^|\n)\n|\n\s*\n(?=.*\n\Z)", cue)[0]
        speaker: str | None = "" if was_voiced else None
        was_voiced = bool(_VOICE.search(lines))
        for piece in re.split(r"\n|(?=<v[ .])", lines):
            if voice := _VOICE.match(piece):
                speaker = unescape(voice[1]).strip()
            line = unescape(_MARKUP.sub("", piece)).strip()
            if not was_voiced and (named := _NAMED.fullmatch(line)) and _is_name(named[1]):
                speaker, line = named.groups()
            if line and not (rolls and line == last):
                yield time, speaker, line
                last, speaker = line, None


def _is_name(words: str) -> bool:
    return not any(word[0].islower() for word in words.split())
