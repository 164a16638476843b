"""How much one file may ask of the machine."""

from research.sources.reading import Unreadable
from research.text.messages import Message

MEGABYTE = 1024 * 1024
MAX_BYTES = 100 * MEGABYTE
MAX_EXPANDED_BYTES = 500 * MEGABYTE
MAX_PAGES = 5000
MAX_CHARACTERS = 100_000_000
LONGEST_TITLE = 300
MAX_SECONDS = 180
MAX_MEMORY_BYTES = 2048 * MEGABYTE


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Unreadable(
            Message(
                "file_too_large",
                "The file is larger than %(size)s MB. Split it into parts.",
                size=MAX_BYTES // MEGABYTE,
            )
        )


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Unreadable(
            Message(
                "file_too_long",
                "The file holds more than %(number)s characters of text. Split it into parts.",
                number=f"{MAX_CHARACTERS:,}",
            )
        )
