"""A question that states facts as well as asking is a source of its own report."""

from django.utils.translation import gettext as _

from research.evidence.facts import Fact, Passage
from research.models import Query, Source, StoredText
from research.text.sentences import sentence_spans


def record_brief(query: Query) -> None:
    """The facts are stored, because citations name their places and another version may cut sentences elsewhere."""
    spans = sentence_spans(query.question)
    if len(spans) < 2:
        return
    source = query.sources.create(kind=Source.Kind.BRIEF, title=_("The brief"), text=StoredText.keep(query.question))
    brief = Passage(source_id=source.pk, origin=source.pk, title=source.title, start=0, text=query.question)
    quotes = (brief.quote(start, end) for start, end in spans)
    facts = [
        Fact(text=" ".join(quote.text.split()), quotes=[quote]) for quote in quotes if quote.text[-1] not in "?？؟"
    ]
    query.given = [fact.model_dump(mode="json") for fact in facts]
    query.save(update_fields=["given"])
