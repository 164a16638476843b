"""Edit, lock, undo and restore. Each makes a new revision with its author."""

from uuid import UUID

from django.utils.translation import gettext as _

from research.diff import compare_drafts
from research.drafts import edit, undo
from research.drafts.draft import Block, Draft
from research.engine.status import locked
from research.models import DraftRevision, Query, User
from research.refusal import Refused
from research.reports.citations import Citations
from research.runs.steering.changes import commit, working_draft

LONGEST_PARAGRAPH = 20_000
Kind = DraftRevision.Kind


def numbers_in(query: Query, draft: Draft) -> dict[str, int]:
    citations = Citations(query, draft)
    return {quote_id: citations.number(quote_id) for quote_id in citations.quote_ids}


def block_in(draft: Draft, block_id: str) -> Block:
    if found := edit.locate(draft, block_id):
        return found[1]
    raise Refused(_("That paragraph is no longer in the draft. Select it again in the latest revision."))


def edit_paragraph(query_id: UUID, seen: int, block_id: str, text: str, author: User) -> bool:
    """`seen` is the revision that the person edited. Says whether another change had to be merged with theirs."""
    if len(text) > LONGEST_PARAGRAPH:
        raise Refused(_("The most is %(most)d characters. Add the text in parts.") % {"most": LONGEST_PARAGRAPH})
    with locked(query_id) as query:
        draft, base = working_draft(query, author), _draft_of(query, seen)
        block = block_in(base, block_id)
        try:
            edited = edit.edit(draft, base, block_id, text, numbers_in(query, base), str(author))
        except edit.UnknownSource as unknown:
            raise Refused(
                _("This draft has no source %(n)s. Use a reference’s number, or write \\[%(n)s] for plain text.")
                % {"n": unknown}
            ) from None
        current = edit.locate(draft, block_id)
        raced = not current or [s.text for s in current[1].sentences] != [s.text for s in block.sentences]
        return commit(query, draft, edited, Kind.EDIT, author) and raced


def lock_paragraph(query_id: UUID, block_id: str, author: User, *, lock: bool = True) -> None:
    with locked(query_id) as query:
        draft = working_draft(query, author)
        block_in(draft, block_id)
        commit(query, draft, edit.set_lock(draft, block_id, locked=lock), Kind.LOCK, author)


def undo_change(query_id: UUID, old: int, new: int, change: int, author: User) -> None:
    """`change` is a change's number in the comparison of those two revisions."""
    with locked(query_id) as query:
        draft, before, after = working_draft(query, author), _draft_of(query, old), _draft_of(query, new)
        comparison = compare_drafts(before, after, Citations(query, before, after).source_key)
        rows = [row for row in comparison.rows if change and row.number == change]
        if not rows:
            raise Refused(_("Those revisions have no such change. Reload the comparison."))
        was, became = ([marked.block for row in rows for marked in getattr(row, side)] for side in ("old", "new"))
        try:
            undone = undo.undo(draft, before, after, was, became, str(author), moved=rows[0].kind == "moved")
        except undo.Superseded:
            undone = draft
        if not commit(query, draft, undone, Kind.UNDO, author):
            raise Refused(
                _("That change is undone already, or its passage has moved on. Compare with the latest revision.")
            )


def restore_revision(query_id: UUID, number: int, author: User) -> None:
    with locked(query_id) as query:
        commit(query, working_draft(query, author), _draft_of(query, number), Kind.RESTORE, author)


def _draft_of(query: Query, number: int) -> Draft:
    if revision := query.revisions.filter(number=number).first():
        return revision.draft
    raise Refused(_("This report has no revision %(number)d.") % {"number": number})
