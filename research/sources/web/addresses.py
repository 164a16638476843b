"""Which network addresses a page may be fetched from."""

import ipaddress
from collections.abc import Iterable

import httpx2

_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
# `is_global` passes some of these, depending on the Python version: protocol assignments, 6to4 and its relays,
# documentation, and the address at which Azure serves its virtual machines.
_SPECIAL = [
    ipaddress.ip_network(network)
    for network in ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2001::/23", "2002::/16", "3fff::/20")
]
_INNER_ENDINGS = {"arpa", "corp", "home", "internal", "intranet", "lan", "local", "localdomain", "localhost", "svc"}


def may_be_public(name: str) -> bool:
    """By its form alone. A last label with no letter first is some way of writing a number."""
    *others, ending = name.lower().rstrip(".").split(".")
    return bool(others) and ":" not in name and ending[:1].isalpha() and ending not in _INNER_ENDINGS


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if address in _NAT64:  # how an IPv6-only network reaches IPv4 sites
        address = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF)
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in network for network in _SPECIAL)


def port_of(url: httpx2.URL) -> int:
    return url.port if url.port is not None else {"http": 80, "https": 443}[url.scheme]


class PrivateHosts:
    """The private hosts that an admin has allowed, each written as `host` or `host:port`."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._entries = {entry.strip().lower().split("://")[-1].rstrip("/") for entry in entries}

    def __contains__(self, url: httpx2.URL) -> bool:
        names = {url.host, f"[{url.host}]", url.raw_host.decode("ascii")}
        return any(name in self._entries or f"{name}:{port_of(url)}" in self._entries for name in names)
