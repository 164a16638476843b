"""Web addresses as they are written in prose."""

import re

from research.sources.web.scope import host_of

_ADDRESS = re.compile(r"(?:https?://|(?<![\w@./-])www\.)[^\s<>\"`|“”‘’«»\u3000-\u303f\uff00-\uffef]+", re.IGNORECASE)
_SCHEME = re.compile(r"^https?://", re.IGNORECASE)
# Where an address runs on into the next, or into a sentence of a script that has no spaces.
_BORDER = re.compile(r"[,;](?=https?://)|\]\(|(?<=[a-z0-9/])(?=[\u3040-\u309f])")
_OPENER = {")": "(", "]": "[", "}": "{"}


def addresses_in(text: str) -> list[str]:
    written = (_trimmed(match[0]) for match in _ADDRESS.finditer(_BORDER.sub(" ", text)))
    whole = (address if _SCHEME.match(address) else f"https://{address}" for address in written)
    return list(dict.fromkeys(filter(host_of, whole)))


def is_address(name: str) -> bool:
    return bool(_ADDRESS.match(name.strip()))


def page_key(address: str) -> str:
    """The same for the usual ways of writing one page's address."""
    host, _, path = _SCHEME.sub("", address.strip().partition("#")[0]).partition("/")
    return f"{host.lower().removeprefix('www.')}/{path}".rstrip("/")


def _trimmed(address: str) -> str:
    """The sentence's own punctuation is no part of it, but a bracket that it opened itself is."""
    while True:
        address = address.rstrip(".,;:!?'*")
        last = address[-1]
        if last not in _OPENER or address.count(last) <= address.count(_OPENER[last]):
            return address
        address = address[:-1]
