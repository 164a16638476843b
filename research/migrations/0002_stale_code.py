"""Gives its code to the one stored sentence that logic depends on. The others stay English text."""

from typing import Any

from django.db import migrations

_WORDING = "Its source no longer says this."
_STALE = {"code": "stale", "wording": _WORDING, "params": {}}


def _coded(node: Any) -> Any:
    if isinstance(node, list):
        return [_coded(item) for item in node]
    if not isinstance(node, dict):
        return node
    if "id" in node and node.get("reason") == _WORDING:
        return node | {"reason": _STALE}
    return {key: _coded(value) for key, value in node.items()}


def _code_stale_sentences(apps: Any, schema_editor: Any) -> None:
    for model, field in (("DraftRevision", "content"), ("Pass", "progress_data")):
        rows = apps.get_model("research", model).objects.using(schema_editor.connection.alias)
        for pk in list(rows.filter(**{f"{field}__icontains": _WORDING}).values_list("pk", flat=True)):
            row = rows.filter(pk=pk)
            row.update(**{field: _coded(row.values_list(field, flat=True).get())})


class Migration(migrations.Migration):
    dependencies = [("research", "0001_initial")]
    operations = [migrations.RunPython(_code_stale_sentences)]
