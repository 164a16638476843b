"""Outlook's .msg, made into an ordinary mail."""

import mimetypes
from collections.abc import Iterator
from email import message_from_string, policy
from email.message import EmailMessage
from email.utils import format_datetime, quote
from io import BytesIO

from compressed_rtf import decompress
from olefile import OleFileIO
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from research.sources.readers.mail import attachments, mail_reading
from research.sources.readers.members import Member
from research.sources.readers.prose import one_line
from research.sources.readers.rtf import rtf_html
from research.sources.reading import Reading

# The numbers of MAPI's properties.
_SUBJECT, _SENT, _HEADERS, _BODY, _RTF, _HTML = 0x0037, 0x0039, 0x007D, 0x1000, 0x1009, 0x1013
_SENDER, _RECIPIENT = (0x0C1A, 0x5D01, 0x0C1F), (0x3001, 0x39FE, 0x3003)  # a name, and two places for an address
_RECIPIENT_KIND, _FILE, _FILE_NAMES, _CONTENT_ID = 0x0C15, 0x3701, (0x3707, 0x3704, 0x3001), 0x3712
# The bytes before the properties: of a file's own mail, of a mail within it, and of anything else.
_OUTER, _INNER, _OTHER = 32, 24, 8


def read_outlook(data: bytes) -> Reading:
    return mail_reading(_parsed(data))


def list_outlook(data: bytes) -> Iterator[Member]:
    return attachments(_parsed(data))


def _parsed(data: bytes) -> EmailMessage:
    with OleFileIO(BytesIO(data)) as compound:
        return _mail(Storage.from_ole(compound), _OUTER)


def _mail(storage: Storage, offset: int) -> EmailMessage:
    mail, properties = EmailMessage(), Properties(storage, offset)
    for name, value in _headers(storage, properties).items():
        if value:
            mail[name] = one_line(value)
    if html := _html(properties):
        mail.set_content(html, subtype="html")
    else:
        mail.set_content(_text(properties, _BODY))
    for attachment in storage.iter_attachment_storages():
        _attach(mail, attachment)
    return mail


def _headers(storage: Storage, properties: Properties) -> dict[str, str]:
    recipients = [Properties(one, _OTHER) for one in storage.iter_recipient_storages()]
    to, copied = (
        ", ".join(_person(one, *_RECIPIENT) for one in recipients if one.int_prop_value(_RECIPIENT_KIND) == kind)
        for kind in (1, 2)
    )
    sent = properties.date_prop_value(_SENT)
    as_sent = message_from_string(_text(properties, _HEADERS), policy=policy.default)  # has the sender's time zone
    return {
        "Subject": _text(properties, _SUBJECT),
        "From": _person(properties, *_SENDER) or as_sent.get("From", ""),
        "To": to,
        "Cc": copied,
        "Date": as_sent.get("Date") or (format_datetime(sent) if sent else ""),
    }


def _text(properties: Properties, *numbers: int) -> str:
    return next(filter(None, map(properties.str_prop_value, numbers)), "").rstrip("\0")


def _person(properties: Properties, name: int, *places: int) -> str:
    """Within Exchange, an address is a long path that says nothing to a reader."""
    shown, address = quote(_text(properties, name)), _text(properties, *places)
    return f'"{shown}" <{address}>' if "@" in address else shown and f'"{shown}"'


def _html(properties: Properties) -> str:
    if html := properties.binary_prop_value(_HTML):
        return html.decode(properties.body_encoding, "replace")
    rtf = properties.binary_prop_value(_RTF)
    return _text(properties, _HTML) or (rtf_html(decompress(rtf)) if rtf else "")


def _attach(mail: EmailMessage, storage: Storage) -> None:
    properties = Properties(storage, _OTHER)
    name = one_line(_text(properties, *_FILE_NAMES)) or "attachment"
    for inner in storage.storages:
        if any(stream.name == "__properties_version1.0" for stream in inner.streams):
            mail.add_attachment(_mail(inner, _INNER))
            return
    is_picture = (mimetypes.guess_type(name)[0] or "").startswith("image/")
    mail.add_attachment(
        properties.binary_prop_value(_FILE) or b"",
        maintype="image" if is_picture else "application",
        subtype="octet-stream",
        filename=name,
        cid="<inline>" if _text(properties, _CONTENT_ID) else None,
    )
