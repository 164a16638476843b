"""The base of the model's JSON replies, and a reader that finds one in whatever surrounds it."""

import json
import re
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError, model_validator

from research.method.ports import BadReply
from research.text.messages import Message
from research.text.words import printable

Filled = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def _strict(schema: dict[str, Any]) -> None:
    """Strict structured output wants every field required and no others, and some servers refuse extras."""
    schema |= {"required": list(schema["properties"]), "additionalProperties": False}
    for field in schema["properties"].values():
        for keyword in ("default", "title", "minLength"):
            field.pop(keyword, None)


class Reply(BaseModel):
    model_config = ConfigDict(json_schema_extra=_strict, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_the_default(cls, given: Any) -> Any:
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()}
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value is not None or name not in optional}


def schema_of(
    shape: type[Reply], limit: int | None = None, one_of: tuple[str, ...] = (), *, exact: bool = False
) -> dict[str, Any]:
    """`limit` bounds the reply's first list, which keeps a small model from running on, and `one_of` its entries."""
    schema = shape.model_json_schema()
    first = next((field for field in schema["properties"].values() if field.get("type") == "array"), None)
    if limit and first:
        first |= {"maxItems": limit} | ({"minItems": limit} if exact else {})
    if one_of and first:  # strict structured output refuses a quotation mark here
        first["items"] = {"type": "string", "enum": list(dict.fromkeys(text.replace('"', "'") for text in one_of))}
    return schema


def read_reply(text: str, shape: type[Reply]) -> dict[str, Any]:
    """The first JSON object of the right shape, be it fenced, followed by prose, or inside another object."""
    decoder = json.JSONDecoder(strict=False)
    for opening in re.finditer(r"\{", text):
        try:
            found = decoder.raw_decode(text, opening.start())[0]
            return shape.model_validate(_printable(found)).model_dump()
        except (json.JSONDecodeError, ValidationError):
            continue
    raise BadReply(
        Message(
            "reply_not_json",
            "The model did not reply with the JSON that was asked for (fields: %(fields)s). If this goes on, "
            "choose a stronger model.",
            fields=", ".join(shape.model_fields),
        )
    )


def _printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _printable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_printable(item) for item in value]
    return printable(value) if isinstance(value, str) else value
