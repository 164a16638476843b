"""How this installation reaches the web, and what it calls itself there."""

import re
import unicodedata
from dataclasses import dataclass, field
from importlib.metadata import version

ROBOT_NAME = "Redraft"
_PRODUCT = f"{ROBOT_NAME}/{version('redraft')}"
USER_AGENT = f"Mozilla/5.0 (compatible; {_PRODUCT}; self-hosted research assistant)"
_WANT_A_CONTACT = (".wikipedia.org", ".sec.gov")


@dataclass(frozen=True)
class Network:
    proxy: str = field(default="", repr=False)  # it may hold a password
    proxy_resolves: bool = False  # the proxy looks names up, and refuses private addresses itself
    contact: str = ""  # the operator's name and email address

    @property
    def email(self) -> str:
        found = re.search(r"[\w.+-]+@[\w-]+(\.[\w-]+)+", self.contact, re.ASCII)
        return found.group() if found else ""

    @property
    def signed_agent(self) -> str:
        name = unicodedata.normalize("NFKD", self.contact.replace(self.email, "")).encode("ascii", "ignore").decode()
        signature = " ".join([*re.findall(r"[\w.&-]+", name), self.email])
        return f"{_PRODUCT} ({signature})" if self.email else USER_AGENT

    def agent_for(self, host: str) -> str:
        """The contact goes only to those that ask for it."""
        return self.signed_agent if f".{host}".endswith(_WANT_A_CONTACT) else USER_AGENT
