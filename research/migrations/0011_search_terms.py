from django.apps.registry import Apps
from django.db import migrations

from research.reports.search_text import stored_terms


def cut_terms_anew(apps: Apps, schema_editor: object) -> None:
    """The rules for words have changed. Of the cited sources' titles, the old terms are enough."""
    texts = apps.get_model("research", "SearchText").objects
    for pk in list(texts.values_list("pk", flat=True)):
        text = texts.select_related("query__latest").get(pk=pk)
        query = text.query
        sections = query.latest.content.get("sections", []) if query.latest else []
        blocks = (block for section in sections for block in section.get("blocks", []))
        sentences = (sentence["text"] for block in blocks for sentence in block["sentences"])
        heading = f"{query.title or query.planned_title}\n{query.question}"
        texts.filter(pk=pk).update(terms=stored_terms(heading, "\n".join([text.terms, *sentences])))


class Migration(migrations.Migration):
    dependencies = [("research", "0010_stocks")]

    operations = [migrations.RunPython(cut_terms_anew, migrations.RunPython.noop)]
