from django.db import models


class Spending(models.Model):
    """What one pass used in one month, counted for its payer or for one of their teams. It outlives the report."""

    research_pass = models.ForeignKey("Pass", models.SET_NULL, null=True, related_name="spending")
    month = models.DateField()  # its first day
    payer = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    team = models.ForeignKey("Team", models.CASCADE, null=True, related_name="+")  # None for the payer's own count
    tokens = models.PositiveBigIntegerField(default=0)
    dollars = models.FloatField(default=0)

    class Meta:
        indexes = [models.Index(fields=["month", "team", "payer"])]

    def __str__(self) -> str:
        return f"{self.team or self.payer} in {self.month:%Y-%m}"
