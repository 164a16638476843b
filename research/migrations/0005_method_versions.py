from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("research", "0004_leads_links_words")]
    operations = [
        migrations.AddField("job", "method", models.PositiveSmallIntegerField(default=1)),
        migrations.AddField("pass", "method", models.PositiveSmallIntegerField(default=1)),
        migrations.AddField("job", "role", models.CharField(default="main", max_length=10)),
        migrations.AddField("job", "variant", models.PositiveSmallIntegerField(null=True)),
        migrations.AddField("job", "stage", models.CharField(blank=True, max_length=10)),
        migrations.AddField("verdict", "ruling", models.JSONField(default=dict)),
    ]
