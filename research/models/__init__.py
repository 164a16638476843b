from research.models.comments import Approval, Comment, Withdrawal
from research.models.conversation import Exchange
from research.models.documents import Collection, Correction, Document, Upload
from research.models.drafts import DraftRevision, Instruction, Plan, QAPair, Verdict
from research.models.house import Outline, WordTemplate
from research.models.installation import Installation
from research.models.jobs import Job
from research.models.library import SearchText, Star
from research.models.log import LogEntry
from research.models.notifications import Delivery, MailChoice, Notification, Webhook
from research.models.queries import Pass, Query, Status, Wish
from research.models.shares import Share, ShareLink
from research.models.sources import Lead, Source, StoredText
from research.models.spending import Spending
from research.models.stock import Stock
from research.models.teams import Invitation, Membership, Team
from research.models.tokens import ApiToken
from research.models.users import User
from research.models.watches import Watch
from research.models.webcache import CachedPage, CachedSearch, Pace, SentSearch
from research.models.workers import Heartbeat

__all__ = [
    "ApiToken",
    "Approval",
    "CachedPage",
    "CachedSearch",
    "Collection",
    "Comment",
    "Correction",
    "Delivery",
    "Document",
    "DraftRevision",
    "Exchange",
    "Heartbeat",
    "Installation",
    "Instruction",
    "Invitation",
    "Job",
    "Lead",
    "LogEntry",
    "MailChoice",
    "Membership",
    "Notification",
    "Outline",
    "Pace",
    "Pass",
    "Plan",
    "QAPair",
    "Query",
    "SearchText",
    "SentSearch",
    "Share",
    "ShareLink",
    "Source",
    "Spending",
    "Star",
    "Status",
    "Stock",
    "StoredText",
    "Team",
    "Upload",
    "User",
    "Verdict",
    "Watch",
    "Webhook",
    "Wish",
    "Withdrawal",
    "WordTemplate",
]
