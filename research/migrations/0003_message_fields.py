"""Columns of English sentences become columns of messages, in which what they held is free text."""

from typing import Any

from django.db import migrations

from research.models.fields import MessageField

_FIELDS = {"job": ["error"], "pass": ["error", "notice"], "source": ["dead", "reason"], "upload": ["reason"]}


def _quote_as_json(apps: Any, schema_editor: Any) -> None:
    quoted = "json_quote({})" if schema_editor.connection.vendor == "sqlite" else "to_json({})::text"
    for model, names in _FIELDS.items():
        # One statement a table: PostgreSQL will not alter a table whose rows this transaction has updated twice.
        changes = ", ".join(f"{name} = {quoted.format(name)}" for name in names)
        schema_editor.execute(f"UPDATE research_{model} SET {changes}")


class Migration(migrations.Migration):
    dependencies = [("research", "0002_stale_code")]
    operations = [
        migrations.RunPython(_quote_as_json),
        *(migrations.AlterField(model, name, MessageField()) for model, names in _FIELDS.items() for name in names),
    ]
