from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class TeamRole(models.TextChoices):
    VIEWER = "viewer", _("Viewer")
    EDITOR = "editor", _("Editor")
    OWNER = "owner", _("Owner")


class Team(models.Model):
    name = models.CharField(max_length=100)
    limits = models.JSONField(default=dict)  # those that differ from the installation's, by kind

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("team", args=[self.pk])


class Membership(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    user = models.ForeignKey("User", models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=TeamRole)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "user"], name="one_membership_a_person")]

    def __str__(self) -> str:
        return f"{self.user} in {self.team}"


class Invitation(models.Model):
    """A link that works once. The row goes when it is used or withdrawn."""

    digest = models.CharField(max_length=64, unique=True)
    email = models.EmailField(blank=True)  # blank for the link that creates the first admin
    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=10, choices=TeamRole, default=TeamRole.VIEWER)
    inviter = models.ForeignKey("User", models.CASCADE, null=True, related_name="invitations")
    opens_account = models.BooleanField(default=False)  # otherwise it only lets an existing one into the team
    expires = models.DateTimeField()

    class Meta:
        ordering = ["email"]

    def __str__(self) -> str:
        return self.email

    @property
    def is_for_first_admin(self) -> bool:
        return self.inviter_id is None
