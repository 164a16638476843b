"""Collects a streamed reply, keeping a model's thinking out of its text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import httpx2
from openai.types.chat import ChatCompletionChunk

_THINKING = re.compile(r"<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z)", re.DOTALL)
_UNOPENED = re.compile(r"\A.*</think(?:ing)?>", re.DOTALL)  # some chat templates open the block themselves
_HALF_TAG = re.compile(r"</?(?:t(?:h(?:i(?:n(?:k(?:i(?:ng?)?)?)?)?)?)?)?\Z")
_LOOP_TAIL, _LOOP_REPEATS = 200, 5


@dataclass
class Reception:
    raw: str = ""
    chunks: int = 0
    finish_reason: str = ""
    reasoned: bool = False
    declined: bool = False
    input_tokens: int = 0
    output_tokens: int = 0

    def add(self, chunk: ChatCompletionChunk) -> None:
        self.chunks += 1
        if chunk.usage:
            self.input_tokens, self.output_tokens = chunk.usage.prompt_tokens, chunk.usage.completion_tokens
            details = chunk.usage.completion_tokens_details
            self.reasoned |= bool(details and details.reasoning_tokens)
        for choice in (chunk.choices or [])[:1]:
            self.finish_reason = choice.finish_reason or self.finish_reason
            if choice.delta:
                self.raw += choice.delta.content or ""
                self.declined |= bool(choice.delta.refusal)
                self.reasoned |= any(getattr(choice.delta, name, None) for name in ("reasoning_content", "reasoning"))

    @property
    def text(self) -> str:
        return _HALF_TAG.sub("", _UNOPENED.sub("", _THINKING.sub("", self.raw))).strip()

    @property
    def is_looping(self) -> bool:
        return len(self.raw) > _LOOP_TAIL and self.raw[-12_000:].count(self.raw[-_LOOP_TAIL:]) >= _LOOP_REPEATS


class WatchedBytes(httpx2.SyncByteStream):
    """Calls `look` whenever bytes arrive. The client hides keep-alive comments, though each resets its timeout."""

    def __init__(self, source: httpx2.SyncByteStream, look: Callable[[], None]) -> None:
        self._source, self._look = source, look

    def __iter__(self) -> Iterator[bytes]:
        for piece in self._source:
            yield piece
            self._look()  # by now, the reader has taken in the piece

    def close(self) -> None:
        self._source.close()
