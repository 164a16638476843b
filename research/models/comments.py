from django.db import models

from research.models.users import User

LONGEST_COMMENT = 1500  # so that it fits in an instruction, together with its sentence


class Comment(models.Model):
    """A remark on a sentence, which begins a thread, or a reply in one."""

    query = models.ForeignKey("Query", models.CASCADE, related_name="comments")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="replies")
    sentence_id = models.CharField(max_length=40)
    sentence_text = models.TextField(blank=True)  # as it read when the thread began
    revision_number = models.PositiveIntegerField()
    author = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    text = models.TextField()
    mentioned = models.ManyToManyField(User, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    resolved = models.DateTimeField(null=True)
    resolved_by = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    sent = models.DateTimeField(null=True)  # as a research instruction

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class Approval(models.Model):
    query = models.ForeignKey("Query", models.CASCADE, related_name="approvals")
    revision = models.OneToOneField("DraftRevision", models.CASCADE, related_name="approval")
    approver = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    former_approver = models.EmailField(blank=True)  # once that account is deleted
    # What an export takes from the query rather than the revision, as it stood at the approval.
    title = models.CharField(max_length=300)
    answer = models.TextField(blank=True)
    is_partial = models.BooleanField(default=False)
    frozen = models.JSONField(default=dict)  # the rest of that; see `reports.frame`
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Approval of {self.revision}"

    @property
    def signer(self) -> str:
        return str(self.approver or self.former_approver)


class Withdrawal(models.Model):
    """Of an approval. It holds addresses, not accounts, so as to outlive them."""

    revision = models.ForeignKey("DraftRevision", models.CASCADE, related_name="withdrawals")
    approver = models.EmailField(blank=True)
    approved = models.DateTimeField()
    withdrawer = models.EmailField()
    withdrawn = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Withdrawal from {self.revision}"
