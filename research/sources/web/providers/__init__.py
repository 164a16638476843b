"""The search providers. One with `GOOD_FOR` covers a single kind of source, and the others the whole web."""

from types import ModuleType

from research.sources.web.providers import arxiv, brave, duckduckgo, edgar, openalex, pubmed, searxng, tavily, wikipedia

_ALL = (duckduckgo, searxng, brave, tavily, wikipedia, arxiv, pubmed, openalex, edgar)
PROVIDERS: dict[str, ModuleType] = {module.__name__.rpartition(".")[2]: module for module in _ALL}
SPECIAL = {name: module for name, module in PROVIDERS.items() if hasattr(module, "GOOD_FOR")}
