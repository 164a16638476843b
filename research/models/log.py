from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Action(models.TextChoices):
    SIGNED_IN = "signed_in", _("Signed in")
    SIGN_IN_FAILED = "sign_in_failed", _("Failed to sign in")
    SIGNED_OUT = "signed_out", _("Signed out")
    PASSWORD_SET = "password_set", _("Set a password")
    PASSWORD_ENDED = "password_ended", _("Ended a password")
    SSO_LINKED = "sso_linked", _("Linked single sign-on")
    SSO_UNLINKED = "sso_unlinked", _("Unlinked single sign-on")
    ADDRESS_CHANGED = "address_changed", _("Changed address")
    TOKEN_MADE = "token_made", _("Made an API token")
    TOKEN_REVOKED = "token_revoked", _("Revoked an API token")
    WEBHOOK_MADE = "webhook_made", _("Added a webhook")
    WEBHOOK_DELETED = "webhook_deleted", _("Deleted a webhook")
    WATCH_SET = "watch_set", _("Set a watch on a report")
    WATCH_ENDED = "watch_ended", _("Ended a watch")
    SHARED = "shared", _("Shared a report")
    LINK_MADE = "link_made", _("Made a link")
    UNSHARED = "unshared", _("Ended a share or link")
    COLLECTION_SHARED = "collection_shared", _("Changed who sees a collection")
    APPROVED = "approved", _("Approved a revision")
    APPROVAL_WITHDRAWN = "approval_withdrawn", _("Withdrew an approval")
    EXPORTED = "exported", _("Exported a report")
    DOWNLOADED = "downloaded", _("Downloaded a file")
    REPORT_DELETED = "report_deleted", _("Deleted a report")
    REPORT_RESTORED = "report_restored", _("Brought back a report")
    REPORT_ERASED = "report_erased", _("Removed a report for good")
    FILE_DELETED = "file_deleted", _("Deleted a file")
    COLLECTION_DELETED = "collection_deleted", _("Deleted a collection")
    INVITED = "invited", _("Invited someone")
    JOINED = "joined", _("Joined a team")
    ROLE_CHANGED = "role_changed", _("Changed a role")
    MEMBER_REMOVED = "member_removed", _("Removed a member")
    TEAM_DELETED = "team_deleted", _("Deleted a team")
    ACCOUNT_MADE = "account_made", _("Made an account")
    ACCOUNT_DISABLED = "account_disabled", _("Disabled an account")
    ACCOUNT_ENABLED = "account_enabled", _("Enabled an account")
    ACCOUNT_DELETED = "account_deleted", _("Deleted an account")
    ADMIN_GRANTED = "admin_granted", _("Gave admin rights")
    ADMIN_REVOKED = "admin_revoked", _("Took admin rights away")
    RUN_STOPPED = "run_stopped", _("Stopped a run")
    LIMITS_CHANGED = "limits_changed", _("Changed limits")
    SETTINGS_CHANGED = "settings_changed", _("Changed the settings")


class Via(models.TextChoices):
    BROWSER = "browser", _("Browser")
    API = "api", _("API")
    MCP = "mcp", _("MCP")
    COMMAND = "command", _("Command line")
    SERVER = "server", _("Redraft itself")


class LogEntry(models.Model):
    """Who did what. It points at no row, so that it outlives what it is about, and it is never edited."""

    time = models.DateTimeField(default=timezone.now, db_index=True)
    action = models.CharField(max_length=40, db_index=True)
    actor = models.EmailField(blank=True, db_index=True)
    via = models.CharField(max_length=10)
    address = models.CharField(max_length=64, blank=True)
    report = models.UUIDField(null=True, db_index=True)
    details = models.JSONField(default=dict)

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "log entries"

    def __str__(self) -> str:
        return str(Action(self.action).label)
