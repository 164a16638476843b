"""Collects a reply, keeping a model's thinking out of its text."""

import re
from dataclasses import dataclass
from typing import Any

_THINKING = re.compile(r"<(?:think(?:ing)?|thought)>.*?(?:</(?:think(?:ing)?|thought)>|\Z)", re.DOTALL)
_UNOPENED = re.compile(r"\A.*</think(?:ing)?>", re.DOTALL)  # some chat templates open the block themselves
_HALF_TAG = re.compile(r"</?(?:t(?:h(?:i(?:n(?:k(?:i(?:ng?)?)?)?)?)?)?)?\Z")
_LOOP_TAIL, _LOOP_REPEATS = 200, 5


@dataclass
class Reception:
    raw: str = ""
    thinking: str = ""  # what came apart from the text
    chunks: int = 0
    finish_reason: str = ""
    fingerprint: str = ""
    declined: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    thinking_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0

    def add(self, chunk: dict[str, Any]) -> None:
        """Takes a whole reply too, which has a `message` where a chunk has a `delta`."""
        self.chunks += 1
        self.fingerprint = chunk.get("system_fingerprint") or self.fingerprint
        if chunk.get("usage"):
            self._count(chunk["usage"])
        for choice in (chunk.get("choices") or [])[:1]:
            self.finish_reason = choice.get("finish_reason") or self.finish_reason
            said = choice.get("delta") or choice.get("message") or {}
            self.declined |= bool(said.get("refusal"))
            self.thinking += _words(said.get("reasoning_content") or said.get("reasoning"))
            content = said.get("content")
            self.raw += _words(content)
            if isinstance(content, list):
                self.thinking += "".join(_words(part.get("thinking")) for part in content if isinstance(part, dict))

    def _count(self, usage: dict[str, Any]) -> None:
        self.input_tokens, written = usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0
        # Gemini and xAI leave thinking out of `completion_tokens`, and bill it all the same.
        unlisted = max(0, (usage.get("total_tokens") or 0) - self.input_tokens - written)
        self.output_tokens = written + unlisted
        self.thinking_tokens = unlisted or (usage.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0
        cache = usage.get("prompt_tokens_details") or {}
        self.cache_read_tokens = cache.get("cached_tokens") or 0
        self.cache_write_tokens = cache.get("cache_write_tokens") or 0

    @property
    def text(self) -> str:
        return _HALF_TAG.sub("", _UNOPENED.sub("", _THINKING.sub("", self.raw))).strip()

    @property
    def length(self) -> int:
        return len(self.raw) + len(self.thinking)

    @property
    def reasoned(self) -> bool:
        shown = self.thinking + "".join(_THINKING.findall(self.raw) or _UNOPENED.findall(self.raw))
        return bool(self.thinking_tokens or re.sub(r"</?\w+>", "", shown).strip())

    @property
    def is_looping(self) -> bool:
        return len(self.raw) > _LOOP_TAIL and self.raw[-12_000:].count(self.raw[-_LOOP_TAIL:]) >= _LOOP_REPEATS


def _words(content: Any) -> str:
    """Content is a string, or, as at Mistral, a list of typed parts."""
    if isinstance(content, list):
        return "".join(map(_words, content))
    if isinstance(content, dict):
        return _words(content.get("text")) if content.get("type") == "text" else ""
    return content if isinstance(content, str) else ""
