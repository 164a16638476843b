"""Which part of the web a run may read."""

import re
from dataclasses import dataclass
from datetime import date

import httpx2

_HOST = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*|[0-9a-f]*:[0-9a-f:.]+")


@dataclass(frozen=True)
class Scope:
    """Sites are as `normalise_site` gives them, and each covers its subdomains. `region` is a key of `REGIONS`."""

    allow: tuple[str, ...] = ()
    block: tuple[str, ...] = ()
    days: int | None = None
    region: str = ""
    providers: tuple[str, ...] = ()  # the only ones that its searches may go to; empty for all that are set

    def permits(self, url: str) -> bool:
        host = host_of(url)
        if not host or _is_within(host, self.block):
            return False
        return not self.allow or _is_within(host, self.allow)

    def is_recent(self, published: date | None) -> bool:
        """An undated page passes, as most reference pages carry no date."""
        return self.days is None or published is None or (date.today() - published).days <= self.days

    @property
    def earliest(self) -> date | None:
        return None if self.days is None else date.fromordinal(max(1, date.today().toordinal() - self.days))


def host_of(url: str) -> str:
    """The ASCII host of a web address, by the parser that the fetcher uses; empty for anything else."""
    try:
        parsed = httpx2.URL(url)
    except (httpx2.InvalidURL, ValueError):
        return ""
    return parsed.raw_host.decode("ascii").lower().rstrip(".") if parsed.scheme in ("http", "https") else ""


def page_address(text: str) -> str:
    if not host_of(url := text.strip()):
        raise ValueError(f"“{text}” is not a web page. Write one like https://example.com/a.")
    return url


def normalise_site(text: str) -> str:
    """Turns `https://www.Example.com/news`, `*.example.com` or `site:example.com` into `example.com`."""
    typed = text.strip().strip("\"'<>,;").lower().removeprefix("site:")
    host = host_of("http://" + re.sub(r"^(https?://)?\*?\.?", "", typed))
    if "://" in typed.removeprefix("http://").removeprefix("https://").partition("?")[0] or not _HOST.fullmatch(host):
        raise ValueError(f"“{text.strip()}” is not a site. Write one like example.com, or an ending like .gov.")
    return host.removeprefix("www.") if host.count(".") > 1 else host


def _is_within(host: str, sites: tuple[str, ...]) -> bool:
    return any(host == site or host.endswith(f".{site}") for site in sites)
