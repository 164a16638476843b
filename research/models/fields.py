from typing import Any

from django.db import models

from research.text.messages import from_json, to_json


class MessageField(models.JSONField):
    """Holds a message with its code, a sequence of messages, or free text. Empty text means that there is none."""

    def __init__(self, **options: Any) -> None:
        options.setdefault("default", str)
        super().__init__(**options)

    def get_prep_value(self, value: Any) -> Any:
        return to_json(value)

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return from_json(super().from_db_value(value, expression, connection))


class MessagesField(MessageField):
    """Holds a list of messages, which stay apart."""

    def __init__(self, **options: Any) -> None:
        options.setdefault("default", list)
        super().__init__(**options)

    def get_prep_value(self, value: Any) -> Any:
        return [to_json(message) for message in value]

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        stored = models.JSONField.from_db_value(self, value, expression, connection)
        return [from_json(message) for message in stored or ()]
