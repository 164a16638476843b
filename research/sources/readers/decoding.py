"""Bytes as text."""

import re

import chardet

from research.sources.readers.limits import MAX_BYTES
from research.sources.readers.prose import COLOUR_CODE, visible
from research.sources.reading import Unreadable
from research.text.messages import Message

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
_REGIONAL = ("cp1250", "iso8859-2", "cp1251", "koi8-r", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874")
# A price must keep its currency: by letter counts alone, an English table's "£5" is the Polish "Ł5".
_POUND_SIGN = re.compile(rb"(?<![A-Za-z\x80-\xff])\xa3(?: ?\d|['\x92]000|(?:m|k|bn)?[),;\r\n])")
_WIDE = re.compile(rb"\A(?:\xff\xfe|\xfe\xff)|[\x01-\x08\x0e-\x19]|\0(?:[^\0]\0{1,3}){2}")  # UTF-16 or 32, or no text


def decode(data: bytes) -> str:
    sample = re.sub(COLOUR_CODE.encode(), b"", data)  # chardet takes these, and stray NULs, for a binary file's
    sample = sample if _WIDE.search(sample) else sample.replace(b"\0", b"")
    known = _ENCODINGS if _POUND_SIGN.search(data) else _ENCODINGS + _REGIONAL
    encoding = chardet.detect(sample, max_bytes=MAX_BYTES, include_encodings=known, compat_names=False)["encoding"]
    if encoding is None:
        raise Unreadable(Message("file_not_text", "The file is not text, or is damaged. Save it again as UTF-8 text."))
    return visible(data.decode(encoding, "replace")).replace("\r\n", "\n").replace("\r", "\n")
