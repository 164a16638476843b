"""Which providers a query may go to, and in what order."""

from collections.abc import Iterable

from research.sources.web.providers import PROVIDERS, SPECIAL
from research.sources.web.scope import Scope


def permitted(configured: Iterable[str], scope: Scope) -> list[str]:
    """Those that the operator and the person asking both allow, and whose sites the run may read."""
    chosen = (name for name in configured if not scope.providers or name in scope.providers)
    return [name for name in chosen if name not in SPECIAL or scope.permits(SPECIAL[name].HOME)]


def split_pick(query: str) -> tuple[str, str]:
    """The provider that a query such as "@arxiv diffusion models" names, if any, and its words."""
    first, _, rest = query.strip().partition(" ")
    name = first.lower().rstrip(":,")
    return (name[1:], rest.strip()) if name[:1] == "@" and name[1:] in PROVIDERS else ("", query.strip())


def route(query: str, configured: Iterable[str], scope: Scope) -> list[str]:
    """The one that it names, then those of the whole web, then the others, each in the operator's order."""
    picked = split_pick(query)[0]
    return sorted(permitted(configured, scope), key=lambda name: (name != picked, name in SPECIAL))


def choices(configured: Iterable[str], scope: Scope) -> tuple[str, ...]:
    """What the model is told that it can pick."""
    names = permitted(configured, scope)
    return tuple(f"@{name} ({SPECIAL[name].GOOD_FOR})" for name in names if name in SPECIAL and len(names) > 1)


def title_of(name: str) -> str:
    return PROVIDERS[name].NAME if name in PROVIDERS else name
