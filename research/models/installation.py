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
    max_runs_per_person = models.PositiveIntegerField(default=0)  # 0 is no limit
    inviters = models.CharField(max_length=10, choices=Inviters, default=Inviters.ADMINS)

    def __str__(self) -> str:
        return "Installation"

    @classmethod
    def current(cls, *, lock: bool = False) -> Self:
        rows = cls.objects.select_for_update() if lock else cls.objects.all()
        return rows.get_or_create(pk=1)[0]
