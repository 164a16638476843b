import django.db.models.deletion
from django.db import migrations, models

import research.method


class Migration(migrations.Migration):
    dependencies = [
        ("research", "0006_job_columns_from_keys"),
    ]

    operations = [
        migrations.CreateModel(
            name="Wish",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=10)),
                ("ids", models.JSONField(default=list)),
            ],
            options={
                "verbose_name_plural": "wishes",
                "ordering": ["pk"],
            },
        ),
        migrations.RemoveConstraint(
            model_name="job",
            name="one_job_a_key",
        ),
        migrations.RemoveField(
            model_name="job",
            name="uses_model",
        ),
        migrations.RemoveField(
            model_name="verdict",
            name="holds",
        ),
        migrations.RemoveField(
            model_name="verdict",
            name="reason",
        ),
        migrations.AddField(
            model_name="draftrevision",
            name="note",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="job",
            name="leads_on",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="qapair",
            name="leads",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="query",
            name="planned_title",
            field=models.CharField(blank=True, max_length=300),
        ),
        migrations.AlterField(
            model_name="draftrevision",
            name="kind",
            field=models.CharField(
                choices=[
                    ("draft", "Draft from memory"),
                    ("revise", "Revised"),
                    ("outline", "Outline revised"),
                    ("polish", "Final wording"),
                    ("tighten", "Editor’s changes"),
                    ("summary", "Summary written"),
                    ("repair", "Repaired after the check"),
                    ("check", "Checked again"),
                    ("stale", "Sources changed"),
                    ("report", "Report"),
                    ("edit", "Edited"),
                    ("lock", "Lock changed"),
                    ("undo", "Change undone"),
                    ("restore", "Restored"),
                    ("exclude", "Source excluded"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="method",
            field=models.PositiveSmallIntegerField(default=research.method.current_version),
        ),
        migrations.AlterField(
            model_name="job",
            name="role",
            field=models.CharField(
                choices=[("main", "Main"), ("light", "Light"), ("tool", "Tool")], default="main", max_length=10
            ),
        ),
        migrations.AlterField(
            model_name="pass",
            name="method",
            field=models.PositiveSmallIntegerField(default=research.method.current_version),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(fields=("research_pass", "method", "key"), name="one_job_a_key"),
        ),
        migrations.AddField(
            model_name="wish",
            name="research_pass",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="wishes", to="research.pass"
            ),
        ),
    ]
