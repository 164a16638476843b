"""How much one file may ask of the machine."""

from research.sources.reading import Unreadable
from research.text.messages import Message

MEGABYTE = 1024 * 1024
MAX_BYTES = 100 * MEGABYTE
MAX_EXPANDED_BYTES = 500 * MEGABYTE
MAX_PAGES = 5000
MAX_CHARACTERS = 100_000_000
LONGEST_TITLE = 300
MAX_MEMBERS = 2000  # files within one file, at all depths
MAX_DEPTH = 5  # of archives and mails within each other
MAX_SECONDS = 180  # for one step: a file, a file within it, or a page of OCR
MAX_TOTAL_SECONDS = 3600
MAX_MEMORY_BYTES = 2048 * MEGABYTE

TOO_INTRICATE = Message("file_too_intricate", "Its contents are nested too deeply to read. Save it in a simpler form.")


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Unreadable(
            Message(
                "file_too_large",
                "The file is larger than %(size)s MB. Split it into parts.",
                size=MAX_BYTES // MEGABYTE,
            )
        )


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise Unreadable(
            Message(
                "too_many_pages",
                "The file has more than %(number)s pages. Split it into parts.",
                number=f"{MAX_PAGES:,}",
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


def check_expansion(size: int) -> None:
    if size > MAX_EXPANDED_BYTES:
        most = MAX_EXPANDED_BYTES // MEGABYTE
        raise Unreadable(
            Message("file_expands", "The file expands to more than %(size)s MB. Split it into parts.", size=most)
        )


def check_members(count: int) -> None:
    if count > MAX_MEMBERS:
        raise Unreadable(
            Message(
                "too_many_members",
                "The file holds more than %(number)s files. Unpack it, and add the folder.",
                number=f"{MAX_MEMBERS:,}",
            )
        )


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise Unreadable(
            Message(
                "nested_too_deep",
                "Archives and mails are read only %(number)s deep within each other. Unpack it, and add its files.",
                number=MAX_DEPTH,
            )
        )
