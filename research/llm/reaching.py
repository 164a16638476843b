"""Says why no connection could be made."""

import ssl
from collections.abc import Iterator
from urllib.request import getproxies, proxy_bypass

from research.llm.endpoint import SETTINGS_PAGE, Endpoint
from research.text.messages import Message


def causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def lasting_cause(error: BaseException, host: str) -> Message | None:
    for cause in causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return Message(
                "model_certificate_untrusted",
                "The certificate of %(host)s is not trusted: %(why)s. If your company has its own certificate "
                "authority, add it to this system's, or set SSL_CERT_FILE to a PEM file that includes it.",
                host=host,
                why=str(cause.verify_message).rstrip("."),
            )
        if isinstance(cause, ssl.SSLError) and cause.reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"):
            return Message(
                "model_without_tls", "%(host)s does not speak TLS. Begin the base URL with http://.", host=host
            )
    return None


def passing_cause(endpoint: Endpoint) -> Message:
    scheme = endpoint.base_url.partition(":")[0]
    proxies = [name for name in (scheme, "all") if name in getproxies()]
    if proxies and not endpoint.is_on_this_machine and not proxy_bypass(endpoint.host):
        return Message(
            "model_unreachable_by_proxy",
            "The model at %(host)s could not be reached through the proxy in %(variable)s. Check the proxy's address "
            "and password, or add the host to NO_PROXY.",
            host=endpoint.host,
            variable=f"{proxies[0].upper()}_PROXY",
        )
    if endpoint.set_by == SETTINGS_PAGE:
        return Message(
            "model_of_settings_unreachable",
            "The model at %(host)s could not be reached, or broke off. Check that it is running, and its address on "
            "the settings page.",
            host=endpoint.host,
        )
    if endpoint.set_by:
        return Message(
            "model_unreachable",
            "The model at %(host)s could not be reached, or broke off. Check that it is running, and %(setting)s.",
            host=endpoint.host,
            setting=endpoint.set_by,
        )
    return Message(
        "model_out_of_reach", "The model at %(host)s could not be reached, or broke off.", host=endpoint.host
    )
