"""The rest of what an installation can hold, so that a dump has rows in every table."""

import docx
import pytest
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.utils import timezone

from research.administration import accounts
from research.administration.limiting import set_limits
from research.automation import watches
from research.engine import uploads
from research.models import Team, User, Watch
from research.notifications.inbox import choose_mail
from research.teams import identities
from tests.driving import work
from tests.notifications.receivers import Receiver, deliver
from tests.release.asking import begin, upload
from tests.sources.readers.files import column, pdf, saved
from tests.standins.catalogues import Catalogues

BIDS = "Bidder,Amount\nAcme heat pumps,100\nBolt heat pumps,120\nAcme heat pumps,41\n"
LOOKUPS = [
    {"tool": "query", "text": "-- Bids for heat pumps\nSELECT bidder, sum(amount) AS total FROM bids GROUP BY 1"},
    {"tool": "search", "text": "heat pumps"},
    {"tool": "search", "text": "@arxiv heat pumps"},
]


def equip(standins, owner, editor, team, earlier):
    """Gives the id of a report that has been through everything, and the API's paths that show the rest."""
    with Receiver() as receiver, pytest.MonkeyPatch.context() as patch:
        Catalogues(standins.web, standins.url, patch)
        patch.setattr(settings, "REDRAFT_SEARCH", (*settings.REDRAFT_SEARCH, "arxiv"))
        patch.setattr(settings, "REDRAFT_WEBHOOK_HOSTS", (receiver.host,))
        hook = owner("post", "/webhooks", {"url": receiver.url, "events": ["run.finished"]})["id"]
        collection, files = _files(owner, team)
        query = _built_on(standins, owner, collections=[collection], reports=[earlier], outline=_style(owner, team))
        deliver()
        _converse(owner, query)
        _review(owner, editor, query)
    _administer(team)
    run, house = f"/queries/{query.pk}", f"/teams/{team}"
    paths = [*files, f"{house}/outlines", f"{house}/template", f"{run}/conversation", f"{run}/watch"]
    return str(query.pk), [*paths, "/notifications", "/webhooks", f"/webhooks/{hook}/deliveries"]


def _files(api, team):
    collection = api("post", "/collections", {"name": "Tender", "team_id": team})["id"]
    files = f"/collections/{collection}/files"
    upload(api, collection, "bids.csv", BIDS.encode())
    upload(api, collection, "minutes.pdf", pdf(column("The board ordered 12 heat pumps for the schools.")))
    upload(api, collection, "cut.pdf", b"%PDF-1.4")
    while uploads.read_one():
        pass
    minutes = next(file["id"] for file in api("get", files) if file["name"] == "minutes.pdf")
    api("patch", f"{files}/{minutes}/documents", {"part": "", "title": "Minutes of May", "published": "2026-05-04"})
    return collection, [files, f"{files}/{minutes}/documents"]


def _style(api, team):
    template = SimpleUploadedFile("house.docx", _bare_document())
    assert api.client.post(f"/api/v1/teams/{team}/template", {"file": template}).status_code == 201
    sections = [{"title": "Bids", "goal": "What heat pumps cost"}, {"title": "Experience", "goal": "How they did"}]
    outline = {"name": "Memo", "sections": sections, "instructions": "Be brief."}
    return api("post", f"/teams/{team}/outlines", outline)["id"]


def _bare_document():
    document = docx.Document()
    document.add_paragraph("{{report}}")
    return saved(document)


def _built_on(standins, api, **sourcing):
    asked = {"question": "What did Acme bid for heat pumps?", "lookups": LOOKUPS, "covered": False}
    standins.model.script = lambda request: asked if request.task == "question" else None
    query = work(begin(api, "Which bid for 40 heat pumps should we take?", questions=2, web=True, **sourcing))
    standins.model.script = None
    return query


def _converse(api, query):
    run = f"/queries/{query.pk}"
    for path, body in [
        ("ask", {"question": "What do they cost?", "wait": False}),
        ("conversation/1/work-in", {"wait": False}),
        ("conversation/2/keep", ""),
    ]:
        api("post", f"{run}/{path}", body)
        work(query)
    api("put", f"{run}/watch", {"every": "month"})
    Watch.objects.update(due=timezone.now())
    watches.start_due_watches()
    work(query)


def _review(owner, editor, query):
    run, colleague = f"/queries/{query.pk}", User.objects.get(email="editor@example.com")
    owner("post", f"{run}/shares", {"email": colleague.email, "role": "editor"})
    watches.set_muted(Watch.objects.get(), colleague, True)
    whole = owner("get", run)
    number = whole["revisions"][-1]["number"]
    said = {"revision": number, "sentence_id": whole["sentences"][0]["id"], "text": "@owner is this the lowest?"}
    editor("post", f"{run}/comments", said)
    for method in ("put", "delete", "put"):
        editor(method, f"{run}/revisions/{number}/approval")


def _administer(team):
    editor = User.objects.get(email="editor@example.com")
    choose_mail(editor, ["comment.mentioned"])
    set_limits(editor, {"dollars": "20"})
    set_limits(Team.objects.get(pk=team), {"runs": "none"})
    accounts.disable(User.objects.create_user("leaver@example.com"))
    with transaction.atomic():
        identity = SocialAccount(
            provider="sso", uid="7", extra_data={"issuer": "https://id.example.com", "client": "redraft"}
        )
        identities.admit(identity, editor.email)
