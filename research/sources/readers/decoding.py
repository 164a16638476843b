"""Bytes as text."""

import chardet

from research.sources.readers.prose import visible
from research.sources.reading import Unreadable
from research.text.messages import Message

# One code page for Latin letters: with two, a short English table's "£5" is read as "Ł5".
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp932", "euc-jp", "gb18030", "big5", "cp949"),
)


def decode(data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    if encoding is None:
        raise Unreadable(Message("file_not_text", "The file is not text, or is damaged. Save it again as UTF-8 text."))
    return visible(data.decode(encoding, "replace")).replace("\r\n", "\n").replace("\r", "\n")
