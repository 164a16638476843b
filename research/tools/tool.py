"""What a tool is. Each is a module with these two functions, listed in `errands.TOOLS`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from research.evidence.lookups import Lookup
from research.tools.readable import Excerpt

if TYPE_CHECKING:
    from research.tools.desk import Desk


class LookupFailed(Exception):
    """Ends one look-up. Its message is for the model, and names the cause and the cure."""


@dataclass
class Outcome:
    excerpts: list[Excerpt] = field(default_factory=list)  # the most useful first
    notes: list[str] = field(default_factory=list)
    has_failed: bool = False
    asked_for: bool = False  # they are returned whole, even if they were read before
    anywhere: bool = False  # no source was named, so one of several with the same text will do


class Tool(Protocol):
    def web_query(self, lookup: Lookup, desk: "Desk") -> str:
        """What to search the web for beforehand, if anything. An errand's searches are made together."""

    def run(self, lookup: Lookup, desk: "Desk") -> Outcome:
        """May raise LookupFailed."""
