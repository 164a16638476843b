"""Fills the columns that took the place of parts of a job's key, and of a verdict's two fields."""

from typing import Any

from django.db import migrations

_MOST_VARIANTS = 10


def _fill(apps: Any, schema_editor: Any) -> None:
    jobs, verdicts = (
        apps.get_model("research", name).objects.using(schema_editor.connection.alias) for name in ("Job", "Verdict")
    )
    jobs.filter(uses_model=False).update(role="tool")
    jobs.filter(task__in=["question", "answer", "check", "conflict"]).update(role="light")
    for variant in range(_MOST_VARIANTS):
        jobs.filter(key__regex=rf"/variant{variant + 1}(/|$)").update(variant=variant)
    for stage in ("critique", "revision", "merge"):
        jobs.filter(key__contains=f"/{stage}").update(stage=stage)
    for pk, holds, reason in list(verdicts.values_list("pk", "holds", "reason")):
        verdicts.filter(pk=pk).update(ruling={"kind": "supported" if holds else "fails", "reason": reason})


class Migration(migrations.Migration):
    dependencies = [("research", "0005_method_versions")]
    operations = [migrations.RunPython(_fill)]
