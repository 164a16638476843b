from functools import cached_property

from django.db import models
from django.utils.translation import gettext_lazy as _
from pydantic import TypeAdapter

from research.drafts.draft import Draft, State
from research.evidence.facts import Finding
from research.method.state import PlanItem

DRAFT_JSON = TypeAdapter(Draft)
STATE_LETTERS = {
    State.SUPPORTED: "s",
    State.ANALYSIS: "a",
    State.ADVICE: "j",
    State.DISPUTED: "x",
    State.DOUBTFUL: "d",
    State.UNCHECKED: "c",
    State.UNVERIFIED: "u",
}
_BORNE_OUT = (State.SUPPORTED, State.ANALYSIS, State.DISPUTED)


class Plan(models.Model):
    query = models.ForeignKey("Query", models.CASCADE, related_name="plans")
    sections = models.JSONField()
    author = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return "; ".join(item.title for item in self.items)

    @property
    def items(self) -> list[PlanItem]:
        return [PlanItem.model_validate(section) for section in self.sections]


class QAPair(models.Model):
    query = models.ForeignKey("Query", models.CASCADE, related_name="qa_pairs")
    number = models.PositiveIntegerField()
    section_id = models.CharField(max_length=40)
    question = models.TextField()
    search = models.TextField()
    facts = models.JSONField()
    leads = models.JSONField(default=list)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["query", "number"], name="one_question_a_number")]

    def __str__(self) -> str:
        return self.question

    @cached_property
    def finding(self) -> Finding:
        return Finding.model_validate(self, from_attributes=True)


class DraftRevision(models.Model):
    """The whole draft at one moment. Never edited."""

    class Kind(models.TextChoices):
        DRAFT = "draft", _("Draft from memory")
        REVISE = "revise", _("Revised")
        OUTLINE = "outline", _("Outline revised")
        POLISH = "polish", _("Final wording")
        TIGHTEN = "tighten", _("Editor’s changes")
        SUMMARY = "summary", _("Summary written")
        REPAIR = "repair", _("Repaired after the check")
        CHECK = "check", _("Checked again")
        STALE = "stale", _("Sources changed")
        REPORT = "report", _("Report")
        REWRITE = "rewrite", _("Revised as instructed")
        EDIT = "edit", _("Edited")
        LOCK = "lock", _("Lock changed")
        UNDO = "undo", _("Change undone")
        RESTORE = "restore", _("Restored")
        EXCLUDE = "exclude", _("Source excluded")
        KEPT = "kept", _("Unfinished research set aside")
        RESUME = "resume", _("Research resumed")

    query = models.ForeignKey("Query", models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=20, choices=Kind)
    content = models.JSONField()
    states = models.TextField()  # a letter a sentence, so that lists need not load the content
    changed = models.JSONField(default=list)  # ids of the sentences that are new, reworded or newly cited
    label = models.CharField(max_length=300, blank=True)  # the section that changed, if only one did
    losses = models.JSONField(default=list)
    note = models.TextField(blank=True)  # the editor's order, or the reader's instruction, that it carries out
    qa_pairs = models.ManyToManyField(QAPair, related_name="revisions")
    author = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["query", "number"], name="one_revision_a_number")]

    def __str__(self) -> str:
        return f"Revision {self.number}"

    @cached_property
    def draft(self) -> Draft:
        return DRAFT_JSON.validate_python(self.content)

    @property
    def language(self) -> str:
        return self.draft.language or self.query.language

    @property
    def title(self) -> str:
        """A person's own name for the report holds for a translation too."""
        return self.query.title or self.draft.title or str(self.query)

    @property
    def supported_count(self) -> int:
        """Analysis counts, as it follows from supported sentences."""
        return sum(self.states.count(STATE_LETTERS[state]) for state in _BORNE_OUT)

    @property
    def asserting_count(self) -> int:
        """Advice asserts no fact, so it counts neither for nor against."""
        return len(self.states) - self.states.count(STATE_LETTERS[State.ADVICE])

    @property
    def supported_share(self) -> int:
        """In percent."""
        return 100 * self.supported_count // self.asserting_count if self.asserting_count else 0


class Verdict(models.Model):
    query = models.ForeignKey("Query", models.CASCADE, related_name="verdicts")
    key = models.CharField(max_length=32)  # a hash of the checker, the sentence and its evidence
    ruling = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["query", "key"], name="one_verdict_a_case")]

    def __str__(self) -> str:
        return self.key


class Instruction(models.Model):
    """Something that a person told the run. Every later prompt carries it."""

    query = models.ForeignKey("Query", models.CASCADE, related_name="instructions")
    text = models.TextField()
    closed = models.JSONField(default=list)  # to its author, then; see `Pass.closed`
    author = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text
