"""Whom a share, a comment or an approval concerns."""

import re
import unicodedata
from collections.abc import Sequence

from research.access import readers_of
from research.models import Comment, DraftRevision, Share, User
from research.models.notifications import Event
from research.notifications.telling import tell

# In ASCII, as Japanese puts no space around a name. The look-behind passes over a plain address.
_MENTION = re.compile(r"(?<![\w+/@-])@([\w.+'-]+(?:@[\w.-]+)?)", re.ASCII)


def announce_share(share: Share, maker: User) -> None:
    reached = share.team.memberships.values_list("user", flat=True) if share.team else [share.user_id]
    tell(Event.SHARED, share.query, [*reached, maker.pk], maker)


def announce_approval(revision: DraftRevision, approver: User) -> None:
    tell(Event.APPROVED, revision.query, None, approver, revision=revision.number)


def announce_comment(comment: Comment) -> None:
    """Someone who is mentioned in a reply hears of it once."""
    query, author = comment.query, comment.author
    mentioned = {user.pk for user in mentioned_in(comment.text, list(readers_of(query))) if user != author}
    if mentioned:
        comment.mentioned.set(mentioned)
        tell(Event.MENTIONED, query, mentioned, author, comment=comment)
    if first := comment.parent:
        thread = Comment.objects.filter(pk=first.pk) | first.replies.all()
        involved = {person for pair in thread.values_list("author", "mentioned") for person in pair}
        tell(Event.REPLIED, query, involved - mentioned, author, comment=comment)


def mentioned_in(text: str, readers: Sequence[User]) -> set[User]:
    """By a whole address, or by the part before its @ if no other reader has that."""
    found = set()
    for written in _MENTION.findall(unicodedata.normalize("NFKC", text).lower()):
        name = written.rstrip(".'-").removesuffix("'s")
        fitting = [reader for reader in readers if name in (reader.email, reader.email.partition("@")[0])]
        if len(fitting) == 1:
            found.update(fitting)
    return found
