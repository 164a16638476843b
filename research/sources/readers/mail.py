"""A mail: who wrote what to whom, and when. Its attachments are files of their own."""

import mimetypes
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from itertools import groupby
from typing import Any

from research.sources.readers.decoding import decode
from research.sources.readers.fragments import fragment_paragraphs
from research.sources.readers.headers import fields_paragraph
from research.sources.readers.members import Member, held
from research.sources.readers.prose import heading, join, one_line
from research.sources.readers.text import text_paragraphs
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message

_SHOWN = ("From", "To", "Cc", "Date")
_BODIES = ("text/html", "text/plain")
_SEALED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_LARGEST_LOGO = 20_000  # bytes; a larger picture in the text may be a pasted table
_QUOTED = re.compile(r"(?:> ?)*")


def read_mail(data: bytes) -> Reading:
    return mail_reading(_parsed(data))


def list_mail(data: bytes) -> Iterator[Member]:
    return attachments(_parsed(data))


def mail_reading(mail: EmailMessage) -> Reading:
    subject = _header(mail, "Subject")
    fields = {name: _header(mail, name) for name in _SHOWN}
    fields["Attachments"] = ", ".join(one_line(member.path) for member in attachments(mail))
    parts = list(_parts(mail))
    body = [paragraph for part in parts if _is_body(part) for paragraph in _paragraphs(part)]
    sealed = Message("mail_sealed", "The mail's text is encrypted or sealed. Open it, and print it to PDF.")
    published = None
    with suppress(ValueError):
        published = parsedate_to_datetime(fields["Date"]).date()
    return Reading(
        join([heading(subject), fields_paragraph(fields), *body]),
        title=subject,
        publisher=re.sub(r"\s*<.*", "", fields["From"]).strip('"') or fields["From"].strip("<>"),
        published=published,
        gaps=(sealed,) if any(part.get_content_type() in _SEALED for part in parts) else (),
    )


def attachments(mail: EmailMessage) -> Iterator[Member]:
    for part in _parts(mail):
        kind = part.get_content_type()
        if kind == "message/rfc822":
            name = part.get_filename() or _header(part.get_content(), "Subject") or "mail"
            content = part.get_content().as_bytes(policy=policy.default.clone(refold_source="none"))
            yield held(f"{name.removesuffix('.eml').replace('/', '-')}.eml", content)
        elif not (_is_body(part) or kind in _SEALED or kind.endswith("-signature") or part.is_multipart()):
            content = part.get_payload(decode=True)
            if not (kind.startswith("image/") and part["Content-ID"] and len(content) <= _LARGEST_LOGO):
                yield held(part.get_filename() or f"attachment{mimetypes.guess_extension(kind) or ''}", content)


def _parsed(data: bytes) -> EmailMessage:
    mail = message_from_bytes(data.removeprefix(BOM_UTF8).lstrip(), policy=policy.default)
    if not any(name in mail for name in (*_SHOWN, "Subject", "Content-Type")):
        raise Unreadable(Message("mail_without_headers", "This is not a mail. Save it again from your mail program."))
    return mail


def _header(mail: EmailMessage, name: str) -> str:
    """As plain text, since the parser of addresses drops what follows a comma in an unquoted name."""
    values = (value for key, value in mail.raw_items() if key.lower() == name.lower())
    return one_line(", ".join(policy.default.header_fetch_parse("Subject", str(value)) for value in values))


def _parts(part: Any) -> Iterator[Any]:
    """Of alternatives, only the richest: plain text shows neither tables nor what is struck out."""
    if part.get_content_maintype() != "multipart" or part.get_content_type() in _SEALED or not part.is_multipart():
        yield part
        return
    inner = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":
        bodies = [one for one in inner if one.get_body(("html",)) is not None] or inner
        inner = bodies[:1]
    for one in inner:
        yield from _parts(one)


def _is_body(part: EmailMessage) -> bool:
    is_unsplit = part.get_content_maintype() == "multipart" and not part.is_multipart()  # its boundary is missing
    return is_unsplit or (part.get_content_type() in _BODIES and not part.is_attachment() and not part.get_filename())


def _paragraphs(part: Any) -> Iterator[str]:
    text = _text(part.get_payload(decode=True), part.get_content_charset("us-ascii"))
    if part.get_content_subtype() == "html":
        yield from fragment_paragraphs(text)
        return
    for is_quoted, lines in groupby(text.splitlines(), lambda line: line.startswith(">")):
        block = "\n".join(_QUOTED.sub("", line, count=1) for line in lines)
        if part.get_param("format") == "flowed":
            block = block.replace(" \n", "" if part.get_param("delsp") == "yes" else " ")
        yield from (f"> {one}" if is_quoted else one for one in text_paragraphs(block) if one)


def _text(content: bytes, charset: str) -> str:
    """Mail programs state ASCII or Latin-1 when they don't know."""
    if charset not in ("us-ascii", "iso-8859-1"):
        with suppress(LookupError, UnicodeError):
            return content.decode(charset)
    return decode(content)
