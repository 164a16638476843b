"""The services that Settings offers, and their addresses and keys as people really paste them."""

import re
import unicodedata
from typing import NamedTuple
from urllib.parse import unquote, urlsplit


class Service(NamedTuple):
    name: str
    url: str
    model: str = ""
    fast_model: str = ""
    key_prefix: str = ""


OPENAI = Service("OpenAI", "https://api.openai.com/v1", "gpt-6.1-terra", "gpt-6-luna")
AZURE = Service("Azure", "https://YOUR-RESOURCE.openai.azure.com/openai/v1")
ANTHROPIC = Service("Anthropic", "https://api.anthropic.com/v1", "claude-sonnet-5-6", "claude-haiku-5-5", "sk-ant-")
_GEMINI_URL = "https://generativelanguage.googleapis.com/v1beta/openai"
SERVICES = (
    OPENAI,
    AZURE,
    ANTHROPIC,
    Service("Gemini", _GEMINI_URL, "gemini-3.8-flash", "gemini-3.5-flash-lite", "AIza"),
    Service("OpenRouter", "https://openrouter.ai/api/v1", "openai/gpt-6.1-terra", "openai/gpt-6-luna", "sk-or-"),
    Service("DeepSeek", "https://api.deepseek.com/v1", "deepseek-flash", "deepseek-flash"),
    Service("Ollama", "http://localhost:11434/v1"),
)
_OLLAMA_PORT = ":11434"
_AZURE_HOST = re.compile(r"\.((openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)|cognitive\.microsoft\.com)$")
_ROUTE = re.compile(r"/(chat/completions|completions|responses|messages|models)$")


def trimmed(pasted: str) -> str:
    """Without the invisible characters, spaces and quotes that come along from a web page, a chat or a `.env` file."""
    visible = "".join(letter for letter in pasted if unicodedata.category(letter) not in ("Cf", "Cc"))
    return visible.strip().strip("\"'“”‘’`").strip()


def bare_key(pasted: str) -> str:
    return trimmed(trimmed(pasted).removeprefix("Bearer "))


def base_url(pasted: str, key: str = "") -> str:
    """With no address, that of the service whose key it is, so that no other service is shown the key."""
    if not (url := trimmed(pasted)):
        return next((one for one in SERVICES if one.key_prefix and key.startswith(one.key_prefix)), OPENAI).url
    try:
        parts = urlsplit(url)
    except ValueError:
        return url  # the first call says what is wrong with it
    origin = f"{parts.scheme}://{parts.netloc}"
    if _AZURE_HOST.search(parts.hostname or ""):
        return f"{origin}/openai/v1"
    if "api-version=" in parts.query and "/openai/" in parts.path:  # Azure behind a company's gateway
        return f"{origin}{parts.path.partition('/openai/')[0]}/openai/v1"
    if origin.endswith(_OLLAMA_PORT) and re.fullmatch("/?(api(/.*)?)?", parts.path):
        return f"{origin}/v1"
    url = _ROUTE.sub("", url.rstrip("/"))
    return next((one.url for one in SERVICES if f"{one.url}/".startswith(f"{url}/") and parts.netloc), url)


def deployment_in(pasted: str) -> str:
    """Azure's portal puts the name to call into the address."""
    named = re.search(r"/openai/deployments/([^/?]+)", trimmed(pasted))
    return unquote(named[1]) if named else ""


def service_at(url: str) -> Service | None:
    if url.endswith("/openai/v1") and _AZURE_HOST.search(url.removesuffix("/openai/v1")):
        return AZURE
    return next((service for service in SERVICES if service.url == url), None)
