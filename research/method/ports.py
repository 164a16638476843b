"""What the method needs from outside, to perform a job."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol


class BadReply(Exception):
    """The model answered, but not usably. Asking again may help."""


class PromptTooLong(Exception):
    """The prompt overflowed the window, which the model has now corrected."""


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    max_tokens: int
    schema: dict[str, Any] | None = None
    temperature: float = 0.3
    top_k: int | None = None
    routine: bool = False  # a cheaper model will do
    task: str = ""
    inputs: dict[str, Any] = field(default_factory=dict, compare=False)  # what the text was made from


class Model(Protocol):
    def window(self, routine: bool) -> int: ...

    def complete(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> str:
        """`on_text` gets the whole text so far, as it grows."""

    def entails(self, premise: str, claim: str) -> dict[str, float]:
        """The chances of "entailment" and "contradiction", by the local entailment model."""


class VerdictStore(Protocol):
    def recall(self, keys: list[str]) -> dict[str, dict[str, Any]]: ...

    def keep(self, verdicts: dict[str, dict[str, Any]]) -> None: ...


@dataclass(frozen=True)
class Brief:
    """What every prompt of a run begins with, so that providers can cache it."""

    question: str
    today: str
    language: str = ""
    audience: str = ""
    short: bool = False
    instructions: tuple[str, ...] = ()
    indexes: tuple[str, ...] = ()  # those that a search of the web may pick
