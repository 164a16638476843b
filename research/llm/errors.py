"""What can go wrong with a model call, sorted by what the caller should do about it."""

import re
import time
from email.utils import mktime_tz, parsedate_tz

import httpx2
import openai

from research.llm import reaching
from research.llm.endpoint import Endpoint
from research.llm.services import AZURE, service_at
from research.method.ports import BadReply
from research.text.messages import Message

_SPENT = re.compile(r"insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded|balance is too low")
_WRONG_KEY = re.compile(
    r"api[ _]key[ _](not valid|invalid|expired)|(incorrect|invalid|pass a valid)[ _]api[ _]key", re.I
)
_RETRY_DELAY = re.compile(r"retryDelay\W+([0-9]+\.?[0-9]*)s")
_OVERFLOW = re.compile(
    r"context_length_exceeded|exceed_context_size|context (length|size|window)|prompt is too long"
    r"|input token count|too many (input )?tokens",
    re.IGNORECASE,
)
_STATED_WINDOW = re.compile(
    r"(?:n_ctx['\"]?[:=] ?|maximum context length is |context size \(|tokens > |\(TPM\): Limit )(\d+)"
)
_FILTERED = re.compile(r"content_filter|content_policy_violation|invalid_prompt|flagged_input")
_UNKNOWN_MODEL = re.compile(r"model_not_found|(invalid|unknown|no such) model|model.{0,80}(not found|not exist)", re.I)


class ModelRefused(Exception):
    """Trying again cannot help until a person mends the cause."""


class ModelUnavailable(Exception):
    """The endpoint is down or throttling; the call may work later."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Interrupted(Exception):
    """The caller asked to stop."""


def complaint(error: openai.APIError) -> str:
    """Providers put the cause in different fields of differently shaped bodies, so all of it is searched."""
    return f"{error} {error.body}"


def status_of(error: openai.APIError) -> int | None:
    """An error inside a stream comes after a 200, so OpenRouter, vLLM and llama.cpp give its status as its code."""
    code = str(getattr(error, "status_code", error.code))
    return int(code) if re.fullmatch(r"[3-5]\d\d", code) else None


def is_overflow(error: openai.APIError) -> bool:
    """One request that is over an account's tokens a minute gets a 429 too, but no wait would let it through."""
    if status_of(error) == 429:
        return "Request too large" in complaint(error)
    return status_of(error) == 413 or bool(_OVERFLOW.search(complaint(error)))


def ran_out_of_room(error: openai.APIError) -> bool:
    """OpenAI's answer, at times, when thinking has used the whole output limit."""
    return "output limit was reached" in complaint(error)


def is_about_a_parameter(error: openai.APIError) -> bool:
    """Whether it may be: the refusals that are plainly about something else can mention one in passing."""
    said = complaint(error)
    return status_of(error) in (400, 422) and not any(kind.search(said) for kind in (_SPENT, _WRONG_KEY, _FILTERED))


def never_connected(error: openai.APIError) -> bool:
    return any(isinstance(cause, httpx2.ConnectTimeout) for cause in reaching.causes(error))


def page_for_a_reply(endpoint: Endpoint) -> ModelRefused:
    return ModelRefused(
        Message(
            "reply_is_a_page",
            "%(host)s answered with a web page, not a model's reply. Set the base URL to the API's address (it "
            "usually ends in /v1), and check for a proxy or sign-in page in between.",
            host=endpoint.host,
        )
    )


def stated_window(error: openai.APIError) -> int | None:
    stated = _STATED_WINDOW.search(complaint(error))
    return int(stated[1]) if stated else None


def classify(error: openai.APIError, endpoint: Endpoint) -> ModelRefused | ModelUnavailable | BadReply:
    status, host, model, key = status_of(error), endpoint.host, endpoint.model, endpoint.api_key
    said = (str(error).replace(key, "[key]") if key else str(error))[:300]
    if status == 402 and (_wait_asked(error) or "in_flight_budget" in complaint(error)):
        held = Message(
            "model_credit_held", "%(host)s is holding the account's credit for calls in flight (402).", host=host
        )
        return ModelUnavailable(held, _wait_asked(error))
    if status == 402 or _SPENT.search(complaint(error)):
        return ModelRefused(
            Message(
                "model_quota_spent",
                "The account at %(host)s has spent its quota. Add credit or raise its limit, then resume.",
                host=host,
            )
        )
    if status in (400, 403) and _FILTERED.search(complaint(error)):
        return BadReply(Message("prompt_filtered", "The provider's content filter blocked the prompt."))
    if status == 401 or (status in (400, 403) and _WRONG_KEY.search(complaint(error))):
        return ModelRefused(
            Message(
                "model_key_refused",
                "%(host)s refused the API key (%(status)s). Correct OPENAI_API_KEY or the settings page.",
                host=host,
                status=status,
            )
        )
    if "DeploymentNotFound" in complaint(error) or (status == 404 and service_at(endpoint.base_url) is AZURE):
        return ModelRefused(
            Message(
                "deployment_unknown",
                "%(host)s has no deployment called “%(model)s”. Set REDRAFT_MODEL, or the settings page, to a name "
                "under Deployments in Azure's portal.",
                host=host,
                model=model,
            )
        )
    if status == 404 or (status in (400, 403) and _UNKNOWN_MODEL.search(complaint(error))):
        return ModelRefused(
            Message(
                "model_unknown",
                "%(host)s does not know the model “%(model)s”. Set REDRAFT_MODEL, or the settings page, to one that "
                "it serves, and check that the base URL ends as its docs say (usually /v1).",
                host=host,
                model=model,
            )
        )
    if status == 403:
        return ModelRefused(
            Message(
                "model_access_refused",
                "%(host)s refused access: %(said)s Check OPENAI_API_KEY or the settings page, and that the API key "
                "may be used from this network.",
                host=host,
                said=said,
            )
        )
    if lasting := reaching.lasting_cause(error, host):
        return ModelRefused(lasting)
    if status is None or status == 407:
        return ModelUnavailable(reaching.passing_cause(endpoint))
    if status in (408, 409, 429) or status >= 500:
        limiting = Message(
            "model_throttled", "%(host)s is limiting the rate of calls (%(status)s).", host=host, status=status
        )
        failing = Message("model_failing", "%(host)s is failing (%(status)s).", host=host, status=status)
        return ModelUnavailable(limiting if status == 429 else failing, _wait_asked(error))
    if not isinstance(error, openai.APIStatusError):  # it took the request, so the settings are not at fault
        return BadReply(Message("reply_broken_off", "%(host)s broke off its reply: %(said)s", host=host, said=said))
    return ModelRefused(
        Message(
            "model_request_refused",
            "%(host)s refused the request: %(said)s Check the model's name and base URL.",
            host=host,
            said=said,
        )
    )


def _wait_asked(error: openai.APIError) -> float:
    """In seconds, from the three forms that OpenAI's own client honours, and from Gemini's body."""
    headers = error.response.headers if isinstance(error, openai.APIStatusError) else httpx2.Headers()
    for name, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]+\.?[0-9]*", headers.get(name, "")):
            return float(headers[name]) * seconds
    if delay := _RETRY_DELAY.search(complaint(error)):
        return float(delay[1])
    moment = parsedate_tz(headers.get("retry-after", ""))
    return max(0, mktime_tz(moment) - time.time()) if moment else 0
