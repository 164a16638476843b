"""Reports with a given text, made without running any research."""

from django.urls import reverse

from research.drafts.align import carry_ids
from research.drafts.draft import Draft, Section
from research.drafts.parse import parse_blocks
from research.engine.status import locked
from research.method.options import choose_options
from research.models import Query, Status
from research.reports.history import add_revision

TEXT = "Heat pumps work well in cold winters. Installers are scarce in the north. Subsidies end next year."


def make_report(owner, question="Should our city adopt them?", text=TEXT, status=Status.COMPLETE):
    query = Query.objects.create(owner=owner, question=question, depth="quick", status=status)
    query.passes.create(options_data=choose_options("quick").model_dump(mode="json"), status=status)
    revise(query, text)
    return query


def revise(query, text):
    with locked(query.pk) as held:
        before = list(held.latest.draft.blocks) if held.latest else []
        blocks = carry_ids(before, parse_blocks(text), str(held.version))
        revision = add_revision(held, Draft((Section("findings", "Findings", blocks),)), "revise")
        if held.status in (Status.COMPLETE, Status.PARTIAL):
            Query.objects.filter(pk=query.pk).update(report=revision)
    query.refresh_from_db()
    return revision


def url(name, query, *more):
    return reverse(name, args=[query.pk, *more])


def listed(client, **filters):
    return [row.query for row in client.get("/", filters).context["library"].rows]
