"""An installation with something in every table, and a picture of it that does not depend on its database."""

import json
from hashlib import sha256

from django.apps import apps
from django.core import serializers
from django.core.files.uploadedfile import SimpleUploadedFile

from research.access import visible_queries
from research.documents.collections import receive
from research.documents.storage import bytes_path
from research.engine import uploads
from research.library.shelves import matching
from research.models import Collection, Query, Upload, User
from research.reports.as_json import run_as_json
from research.teams import approval, comments, invitations, links, membership, sharing, tokens
from tests.documents.searching import search_collections
from tests.driving import research

NOTES = "# 地熱 notes\n\nThe Ørsted borehole delivers 42 kilowatts of heat to the old library all winter.\n".encode()


def furnish(owner):
    editor = User.objects.create_user("editor@example.com", "a long password")
    team = membership.create_team(owner, "Energy")
    team.memberships.create(user=editor, role="editor")
    invitations.choose_inviters("by_link")
    invitations.invite(owner, "viewer@example.com", team)
    collection = Collection.objects.create(name="Notes", owner=owner, team=team)
    receive(collection, [SimpleUploadedFile("notes.md", NOTES)])
    uploads.read_one()
    receive(collection, [SimpleUploadedFile("later.md", NOTES + b"\nA second borehole is planned.\n")])
    query = research(owner, questions=1)
    query.collections.add(collection)
    query.stars.create(user=editor)
    query.current_pass.wishes.create(kind="edit", ids=[query.report.draft.claims[0].id])
    sharing.share_with_team(query, owner, team.pk)
    links.create_link(query, days=7)
    comments.add_comment(query.report, query.report.draft.claims[0].id, editor, "Is this so?")
    approval.approve(query.report, editor)
    return tokens.issue_token(editor, "script")


def picture():
    """Rows are read with Django's own serializer, which the backup does not use."""
    tables = [table for table in apps.get_app_config("research").get_models() if table.__name__ not in _VARYING]
    rows = {table.__name__: serializers.serialize("python", table.objects.order_by("pk")) for table in tables}
    found = search_collections(Collection.objects.all(), "borehole kilowatts", 5)
    waiting = Upload.objects.filter(state__in=Upload.PENDING)
    seen = {
        "rows": {name: sorted(_digest(row) for row in table) for name, table in rows.items()},
        "reports": {str(query.pk): _digest(run_as_json(query)) for query in Query.objects.all()},
        "access": {user.email: sorted(str(query.pk) for query in visible_queries(user)) for user in User.objects.all()},
        "searched": {user.email: matching(user, "pumps").count() for user in User.objects.all()},
        "passages": [document.text.content[hit.start : hit.end] for document, hit in found],
        "waiting": [bytes_path(upload).read_text() for upload in waiting],
    }
    return json.loads(json.dumps(seen))


_VARYING = ("Heartbeat", "SearchText")  # the second is stored in each database's own form


def _digest(value):
    return sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:12]
