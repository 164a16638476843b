"""The requests to one endpoint. They run on an event loop, where one that is still waiting can be hung up on."""

import asyncio
import json
import re
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

import httpx2
import openai

from research.llm import errors
from research.llm.endpoint import Endpoint
from research.llm.services import ANTHROPIC
from research.text.messages import Message

T = TypeVar("T")
_CONNECT_SECONDS = 10
_LOOK_UP_SECONDS = 15
_starting = threading.Lock()


def start(request: Coroutine[Any, Any, T]) -> Future[T]:
    with _starting:
        return asyncio.run_coroutine_threadsafe(request, _loop())


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model-calls", daemon=True).start()
    return loop


class Wire:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        if not re.fullmatch(r"[!-~]*", endpoint.api_key):
            raise errors.ModelRefused(
                Message(
                    "model_key_malformed",
                    "The API key has a space or a special letter in it. Copy it again, into OPENAI_API_KEY or the "
                    "settings page.",
                )
            )
        self._openai = openai.AsyncOpenAI(
            base_url=_checked_url(endpoint),
            api_key=endpoint.api_key or "none",
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),  # the caller keeps the deadline
            http_client=_http_client(endpoint),
        )

    async def chat(self, body: dict[str, Any], take: Callable[[dict[str, Any]], None]) -> None:
        """`take` gets each chunk, or the whole reply if it is not streamed."""
        stream = await self._openai.post(
            "/chat/completions", body=body, cast_to=object, stream=True, stream_cls=openai.AsyncStream[object]
        )
        async with stream:
            kind = stream.response.headers.get("content-type", "")
            if "html" in kind:
                raise errors.page_for_a_reply(self.endpoint)
            if body.get("stream") and "application/json" not in kind:
                async for chunk in stream:
                    take(_as_reply(chunk, stream.response))
            else:
                try:
                    whole = await stream.response.aread()
                except httpx2.TransportError as error:
                    raise openai.APIConnectionError(request=stream.response.request) from error
                take(_as_reply(json.loads(whole), stream.response))

    async def model_names(self) -> list[str]:
        # Anthropic's list is no part of its OpenAI-compatible layer.
        native = {"x-api-key": self.endpoint.api_key, "anthropic-version": "2023-06-01", "Authorization": openai.omit}
        is_anthropic = self.endpoint.base_url == ANTHROPIC.url
        listed = await self._get("/models?limit=1000" if is_anthropic else "/models", native if is_anthropic else {})
        if isinstance(listed, str):
            raise errors.page_for_a_reply(self.endpoint)
        return sorted({str(model["id"]).removeprefix("models/") for model in _entries(listed, "data") if "id" in model})

    async def ollama_window(self) -> int | None:
        """The window that the model is loaded with, which only Ollama's own API tells."""
        try:
            loaded = await self._get(f"{self.endpoint.base_url.removesuffix('/v1')}/api/ps", {})
        except (openai.APIError, ValueError):
            return None
        names = (self.endpoint.model.lower(), f"{self.endpoint.model.lower()}:latest")
        ours = [model for model in _entries(loaded, "models") if str(model.get("name")).lower() in names]
        return ours[0].get("context_length") if ours else None

    async def _get(self, path: str, headers: dict[str, Any]) -> object:
        return await self._openai.get(path, cast_to=object, options={"headers": headers, "timeout": _LOOK_UP_SECONDS})


def _entries(reply: object, key: str) -> list[dict[str, Any]]:
    entries = reply.get(key) if isinstance(reply, dict) else reply
    return [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []


def _as_reply(sent: object, response: httpx2.Response) -> dict[str, Any]:
    """Gemini wraps an error in a list, and OpenRouter sends one with status 200."""
    reply = sent[0] if isinstance(sent, list) and sent else sent
    if not isinstance(reply, dict):
        return {}
    if reply.get("error"):
        raise openai.APIError(str(reply["error"]), response.request, body=reply["error"])
    return reply


def _checked_url(endpoint: Endpoint) -> httpx2.URL:
    try:
        url = httpx2.URL(endpoint.base_url)
    except httpx2.InvalidURL:
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65_535:
        raise errors.ModelRefused(
            Message(
                "model_address_malformed",
                "The model's base URL is no address. Write one like http://localhost:11434/v1, in OPENAI_BASE_URL or "
                "on the settings page.",
            )
        )
    return url


def _http_client(endpoint: Endpoint) -> httpx2.AsyncClient:
    try:
        authorities = httpx2.create_ssl_context()
    except OSError:
        raise errors.ModelRefused(
            Message("authorities_unreadable", "SSL_CERT_FILE names no file of PEM certificates. Correct or unset it.")
        ) from None
    try:
        # A proxy would carry calls to a model on this machine, with their documents, off the machine.
        return openai.DefaultAsyncHttpxClient(verify=authorities, trust_env=not endpoint.is_on_this_machine)
    except (ValueError, httpx2.InvalidURL):
        raise errors.ModelRefused(
            Message(
                "proxy_malformed",
                "The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY cannot be used. Write it as http://host:port or "
                "socks5://host:port, and check NO_PROXY.",
            )
        ) from None
