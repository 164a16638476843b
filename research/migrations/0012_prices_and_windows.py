from decimal import Decimal

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("research", "0011_search_terms"),
    ]

    operations = [
        migrations.AddField(
            model_name="installation",
            name="context_tokens",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="installation",
            name="fast_input_price",
            field=models.DecimalField(decimal_places=4, default=Decimal("0"), max_digits=10),
        ),
        migrations.AddField(
            model_name="installation",
            name="fast_output_price",
            field=models.DecimalField(decimal_places=4, default=Decimal("0"), max_digits=10),
        ),
        migrations.AddField(
            model_name="job",
            name="reserved_cost",
            field=models.FloatField(default=0),
        ),
    ]
