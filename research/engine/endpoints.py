"""Which model this installation uses, and at what price: the environment's, the settings page's, or the built-in."""

from typing import NamedTuple

from django.conf import settings

from research.llm import services
from research.llm.endpoint import SETTINGS_PAGE, Endpoint, as_pasted
from research.llm.prices import Tariff, listing_of
from research.models import Installation


class Endpoints(NamedTuple):
    main: Endpoint
    fast: Endpoint


class Tariffs(NamedTuple):
    main: Tariff
    fast: Tariff


def set_by_environment() -> bool:
    return bool(settings.OPENAI_API_KEY or settings.OPENAI_BASE_URL)


def configured_endpoints(installation: Installation | None = None) -> Endpoints | None:
    """None stands for the built-in model. A key is only ever sent to the address that was set beside it."""
    window = settings.REDRAFT_CONTEXT_TOKENS
    if set_by_environment():
        url, key = settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY
        main, fast = settings.REDRAFT_MODEL, settings.REDRAFT_FAST_MODEL
    else:
        stored = installation or Installation.current()
        url, key, main, fast = stored.base_url, stored.api_key, stored.model, stored.fast_model
        window = window or stored.context_tokens
    if not (url or key):
        return None

    def endpoint(model: str) -> Endpoint:
        set_by = "OPENAI_BASE_URL" if set_by_environment() else SETTINGS_PAGE
        return as_pasted(url, model, key, window, settings.REDRAFT_CALL_SECONDS, set_by if url else "")

    service = services.service_at(endpoint("").base_url)
    usual = service if service and service.model else services.OPENAI
    main = main or services.deployment_in(url)
    return Endpoints(endpoint(main or usual.model), endpoint(fast or main or usual.fast_model))


def tariffs(installation: Installation | None = None) -> Tariffs:
    """A fast model with no price of its own is counted at the main one's."""
    stored = installation or Installation.current()
    endpoints = configured_endpoints(stored)
    main = Tariff(endpoints and listing_of(endpoints.main), float(stored.input_price), float(stored.output_price))
    if endpoints is None or endpoints.fast == endpoints.main:
        return Tariffs(main, main)
    fast = Tariff(listing_of(endpoints.fast), float(stored.fast_input_price), float(stored.fast_output_price))
    return Tariffs(main, fast if fast.is_known else main)
