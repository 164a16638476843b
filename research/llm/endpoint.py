"""One model at one address, and what calls to it have used."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from research.llm import services

SETTINGS_PAGE = "settings"


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    window: int | None = None  # None for the listed one
    deadline: float = 600
    takes_effort: bool = True
    set_by: str = ""  # the variable or flag that gave its address, or SETTINGS_PAGE

    @property
    def host(self) -> str:
        return self.base_url.partition("://")[2].partition("/")[0].rpartition("@")[2] or self.base_url

    @property
    def is_on_this_machine(self) -> bool:
        return urlsplit(self.base_url).hostname in ("127.0.0.1", "localhost", "::1")


def as_pasted(url: str, model: str, key: str, window: int | None, deadline: float, set_by: str = "") -> Endpoint:
    key = services.bare_key(key)
    return Endpoint(services.base_url(url, key), services.trimmed(model), key, window, deadline, set_by=set_by)


@dataclass
class Usage:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0  # thinking included
    cache_read_tokens: int = 0  # these two are among the input tokens
    cache_write_tokens: int = 0
