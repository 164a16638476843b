from functools import cached_property

from django.db import models

from research.drafts.draft import Draft
from research.models.drafts import DRAFT_JSON
from research.models.fields import MessagesField
from research.models.queries import Pass


class Exchange(models.Model):
    """A question about the finished report, or an instruction to revise it, and what came of it."""

    query = models.ForeignKey("Query", models.CASCADE, related_name="exchanges")
    number = models.PositiveIntegerField()
    research_pass = models.OneToOneField(Pass, models.CASCADE, related_name="exchange")
    author = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    text = models.TextField()
    selected = models.JSONField(default=list)  # ids of the blocks or sections to revise; empty for all
    works_in = models.PositiveIntegerField(null=True)  # the number of the answer that it takes into the report
    content = models.JSONField(default=dict)  # the answer
    notes = MessagesField()
    revision = models.ForeignKey("DraftRevision", models.SET_NULL, null=True, related_name="+")
    decision = models.CharField(max_length=10, blank=True, choices=[("kept", "kept"), ("undone", "undone")])
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["query", "number"], name="one_exchange_a_number")]

    def __str__(self) -> str:
        return self.text

    @property
    def is_question(self) -> bool:
        return self.research_pass.kind == Pass.Kind.ASK

    @cached_property
    def answer(self) -> Draft:
        """As it was given. `reports.conversation` has it as it stands on today's sources."""
        return DRAFT_JSON.validate_python(self.content)
