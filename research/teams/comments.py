"""Threads of comments. Each hangs on a sentence's id, which later revisions carry on."""

from collections import defaultdict
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from research import events
from research.models import Comment, DraftRevision, Query, User
from research.models.comments import LONGEST_COMMENT
from research.notifications.people import announce_comment
from research.refusal import Refused
from research.text.inline import plain
from research.text.words import printable_lines

_QUOTED = 400  # characters of the sentence that go with an instruction


@dataclass(frozen=True)
class Thread:
    comments: list[Comment]
    sentence: str | None  # as it reads in the revision shown; None if that has no such sentence

    @property
    def first(self) -> Comment:
        return self.comments[0]

    @property
    def is_reworded(self) -> bool:
        return self.sentence not in (None, self.first.sentence_text)


def threads_of(query: Query, revision: DraftRevision | None) -> list[Thread]:
    """In reading order, and last those whose sentence is gone."""
    grouped: dict[int, list[Comment]] = defaultdict(list)
    for comment in query.comments.select_related("author", "resolved_by").prefetch_related("mentioned"):
        grouped[comment.parent_id or comment.pk].append(comment)
    texts = {claim.id: claim.text for claim in revision.draft.claims} if revision and grouped else {}
    places = {sentence_id: place for place, sentence_id in enumerate(texts)}
    threads = [Thread(comments, texts.get(comments[0].sentence_id)) for comments in grouped.values()]
    return sorted(threads, key=lambda thread: places.get(thread.first.sentence_id, len(places)))


@transaction.atomic
def add_comment(revision: DraftRevision, sentence_id: str, author: User, text: str) -> Comment:
    """`revision` is the one that the author was reading, so a comment is kept even if its sentence has just gone."""
    claim = revision.draft.claim(sentence_id)
    if claim is None:
        raise Refused(_("This revision has no such sentence. Select the sentence again."))
    anchor = {"sentence_id": claim.id, "sentence_text": claim.text, "revision_number": revision.number}
    events.changed(revision.query_id)
    comment = Comment.objects.create(query_id=revision.query_id, author=author, text=_clean(text), **anchor)
    announce_comment(comment)
    return comment


@transaction.atomic
def reply(comment: Comment, author: User, text: str) -> Comment:
    """A reply opens a resolved thread again, or nobody would see it."""
    first, text = comment.parent or comment, _clean(text)
    reopen(first)
    anchor = {"sentence_id": first.sentence_id, "revision_number": first.revision_number}
    answer = first.replies.create(query_id=first.query_id, author=author, text=text, **anchor)
    announce_comment(answer)
    return answer


def resolve(comment: Comment, user: User) -> None:
    _set_resolved(comment, resolved=timezone.now(), resolved_by=user)


def reopen(comment: Comment) -> None:
    _set_resolved(comment, resolved=None, resolved_by=None)


def mark_as_sent(comment: Comment) -> str:
    """Gives the instruction to send. Send it in the same transaction, so that a refusal takes the mark back."""
    events.changed(comment.query_id)
    if not Comment.objects.filter(pk=comment.pk, sent=None).update(sent=timezone.now()):
        raise Refused(_("This comment has been sent as an instruction already."))
    sentence = plain((comment.parent or comment).sentence_text)[:_QUOTED]
    return _("%(comment)s (About the sentence “%(sentence)s”)") % {"comment": comment.text, "sentence": sentence}


@transaction.atomic
def _set_resolved(comment: Comment, **values: object) -> None:
    events.changed(comment.query_id)
    Comment.objects.filter(pk=comment.parent_id or comment.pk).update(**values)


def _clean(text: str) -> str:
    text = printable_lines(text)
    if not text:
        raise Refused(_("The comment is empty. Type something first."))
    if len(text) > LONGEST_COMMENT:
        raise Refused(
            _("The comment has %(length)d characters, and the most is %(most)d. Shorten it, or split it in two.")
            % {"length": len(text), "most": LONGEST_COMMENT}
        )
    return text
