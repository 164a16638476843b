import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models

from research.text.words import count_words


def count_documents_words(apps: Apps, schema_editor: object) -> None:
    documents = apps.get_model("research", "Document").objects
    for pk in list(documents.values_list("pk", flat=True)):
        document = documents.filter(pk=pk)
        document.update(words=count_words(document.values_list("text__content", flat=True).get()))


class Migration(migrations.Migration):
    dependencies = [
        ("research", "0003_message_fields"),
    ]

    operations = [
        migrations.AddField(
            model_name="cachedpage",
            name="links",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="document",
            name="links",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="document",
            name="words",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="source",
            name="links",
            field=models.JSONField(default=list),
        ),
        migrations.CreateModel(
            name="Lead",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.TextField()),
                ("title", models.TextField(blank=True)),
                (
                    "query",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="leads", to="research.query"
                    ),
                ),
            ],
        ),
        migrations.RunPython(count_documents_words, migrations.RunPython.noop),
    ]
