from decimal import Decimal
from typing import Self

from django.db import models
from django.utils.translation import gettext_lazy as _


class Inviters(models.TextChoices):
    """Who may invite someone who has no account."""

    ADMINS = "admins", _("Only admins")
    BY_MAIL = "by_mail", _("Also team owners, by mail only")
    BY_LINK = "by_link", _("Also team owners, who may then claim any address")


class Installation(models.Model):
    """The one row of what an admin sets in the browser. The environment's model settings come before these."""

    base_url = models.CharField(max_length=500, blank=True)
    api_key = models.CharField(max_length=1000, blank=True)
    model = models.CharField(max_length=200, blank=True)
    fast_model = models.CharField(max_length=200, blank=True)
    context_tokens = models.PositiveIntegerField(null=True, blank=True)  # None for the listed window
    # In dollars for a million tokens; 0 for the listed price.
    input_price = models.DecimalField(max_digits=10, decimal_places=4, default=Decimal(0))
    output_price = models.DecimalField(max_digits=10, decimal_places=4, default=Decimal(0))
    fast_input_price = models.DecimalField(max_digits=10, decimal_places=4, default=Decimal(0))
    fast_output_price = models.DecimalField(max_digits=10, decimal_places=4, default=Decimal(0))
    max_model_calls = models.PositiveIntegerField(default=64)
    inviters = models.CharField(max_length=10, choices=Inviters, default=Inviters.ADMINS)
    # For whoever has none of their own. Dollars and tokens are for a month, runs at once, and None is no limit.
    max_dollars_per_person = models.FloatField(null=True, default=50)
    max_tokens_per_person = models.PositiveBigIntegerField(null=True, default=50_000_000)
    max_runs_per_person = models.PositiveIntegerField(null=True, default=3)
    max_dollars_per_team = models.FloatField(null=True, default=500)
    max_tokens_per_team = models.PositiveBigIntegerField(null=True, default=500_000_000)
    max_runs_per_team = models.PositiveIntegerField(null=True, default=10)

    def __str__(self) -> str:
        return "Installation"

    @classmethod
    def current(cls, *, lock: bool = False) -> Self:
        rows = cls.objects.select_for_update() if lock else cls.objects.all()
        return rows.get_or_create(pk=1)[0]
