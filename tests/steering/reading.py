"""Ways to look at a query's draft."""

from research.drafts.draft import SUMMARY_ID
from research.drafts.edit import editable_text
from research.models import Query
from research.runs.steering.edits import edit_paragraph, numbers_in


def fresh(query):
    return Query.objects.get(pk=query.pk)


def texts(revision):
    return [claim.text for claim in revision.draft.claims]


def cited_paragraph(revision, position=0):
    """A paragraph of the body that opens with a supported sentence, and its section."""
    body = (section for section in revision.draft.sections if section.id != SUMMARY_ID)
    return [(s, block) for s in body for block in s.blocks if block.claims[0].is_grounded][position]


def retype(query, block, change, author=None):
    """Edits a paragraph of `query.latest` as a person would in the editor."""
    text = editable_text(block, numbers_in(query, query.latest.draft))
    return edit_paragraph(query.pk, query.latest.number, block.id, change(text), author or query.owner)


def open_turns(query, kind):
    return [turn for turn in query.current_pass.progress.turns_open if turn.kind == kind]


def judge_says(standins, verdict, **more):
    def rulings(request):
        return {"rulings": [{"case": case["number"], "verdict": verdict, **more} for case in request.tags("case")]}

    standins.model.script = lambda request: rulings(request) if request.task == "check" else None
