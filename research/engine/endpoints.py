"""Which model this installation uses: the environment's, the settings page's, or else the built-in one."""

from typing import NamedTuple

from django.conf import settings

from research.llm.client import DEFAULT_FAST_MODEL, DEFAULT_MODEL, OPENAI_URL, Endpoint
from research.models import Installation


class Endpoints(NamedTuple):
    main: Endpoint
    fast: Endpoint


def set_by_environment() -> bool:
    return bool(settings.OPENAI_API_KEY or settings.OPENAI_BASE_URL)


def configured_endpoints(installation: Installation | None = None) -> Endpoints | None:
    """None stands for the built-in model. A key is only ever sent to the address that was set beside it."""
    if set_by_environment():
        url, key = settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY
        main, fast = settings.REDRAFT_MODEL, settings.REDRAFT_FAST_MODEL
    else:
        stored = installation or Installation.current()
        url, key, main, fast = stored.base_url, stored.api_key, stored.model, stored.fast_model
    if not (url or key):
        return None

    def endpoint(model: str) -> Endpoint:
        return Endpoint(url or OPENAI_URL, model, key, settings.REDRAFT_CONTEXT_TOKENS, settings.REDRAFT_CALL_SECONDS)

    return Endpoints(endpoint(main or DEFAULT_MODEL), endpoint(fast or main or DEFAULT_FAST_MODEL))
