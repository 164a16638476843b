"""Messages that are stored, and so are put into a language only when somebody reads them.

Write one where it arises. Its code and wording are literals, as `makemessages` takes the wording from there:

    raise Unreadable(Message("file_too_large", "The file is larger than %(size)s MB.", size=most))
    troubles.append(joined(Message("web_not_searched", "The web was not searched."), str(error)))

A message is a `str` of its English, which is what the API, the command line, logs, prompts and exports give. A plain
`str` is free text, such as a judge's reason: it has no code, and is never translated. Logic asks `code_of(text)`.

The code survives `str(error)`, `joined`, being a parameter, a pydantic or dataclass field of type `MessageText`, and
`to_json`. Any other operation on strings, an f-string too, leaves free text.
"""

from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic_core import core_schema

from research.text.words import printable


class Message(str):
    code: str
    wording: str  # stored too, so that a row can be read after its message has left the source
    params: dict[str, str | int]

    def __new__(cls, code: str, wording: str, /, **params: object) -> Self:
        kept = {name: value if isinstance(value, int) else str(value) for name, value in params.items()}
        message = super().__new__(cls, wording % kept)
        message.code, message.wording, message.params = code, wording, kept
        return message

    def __str__(self) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return from_json, (to_json(self),)


class _Sequence(str):
    parts: tuple[str, ...]

    def __str__(self) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return joined, self.parts


def joined(*parts: str) -> str:
    """Messages and free text, one after another. Empty parts are left out."""
    parts = tuple(filter(None, parts))
    if len(parts) < 2:
        return parts[0] if parts else ""
    sequence = _Sequence(" ".join(parts))
    sequence.parts = parts
    return sequence


def code_of(text: str) -> str:
    """Empty for free text, whatever it says, and for a sequence."""
    return text.code if isinstance(text, Message) else ""


def render(text: str, translate: Callable[[str], str]) -> str:
    if isinstance(text, _Sequence):
        return " ".join(render(part, translate) for part in text.parts).replace("。 ", "。")
    if isinstance(text, Message):
        return translate(text.wording) % {name: render(str(value), translate) for name, value in text.params.items()}
    return text


def to_json(text: str | int) -> Any:
    """A message is an object, a sequence a list, and free text a string."""
    if isinstance(text, _Sequence):
        return [to_json(part) for part in text.parts]
    if isinstance(text, Message):
        params = {name: to_json(value) for name, value in text.params.items()}
        return {"code": text.code, "wording": text.wording, "params": params}
    return printable(text) if isinstance(text, str) else text


def from_json(stored: Any) -> Any:
    if isinstance(stored, list):
        return joined(*map(from_json, stored))
    if isinstance(stored, dict):
        params = {name: from_json(value) for name, value in stored["params"].items()}
        return Message(stored["code"], stored["wording"], **params)
    return stored


class _KeepsCodes:
    def __get_pydantic_core_schema__(self, source: object, handler: object) -> core_schema.CoreSchema:
        dump = core_schema.plain_serializer_function_ser_schema(to_json)
        return core_schema.no_info_before_validator_function(
            from_json, core_schema.is_instance_schema(str), serialization=dump
        )


MessageText = Annotated[str, _KeepsCodes()]
