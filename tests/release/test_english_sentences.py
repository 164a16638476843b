"""Version 0.1.0 stored English sentences where there are now messages with codes."""

import json

import pytest

from tests.processes import Postgres

SAID = ["", 'It said "no" \\ 100%.\n日本語', "404", "null", '{"code": "stale", "wording": "", "params": {}}']
SCRIPT = """
import json
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.core.management import call_command

old = MigrationExecutor(connection).migrate([("research", "0001_initial")]).apps
make = lambda model, **fields: old.get_model("research", model).objects.create(**fields)
query, collection = make("Query", question="Why?"), make("Collection", name="Notes")
reasons = ["Its source no longer says this.", "The judge says: Its source no longer says this."]
sentences = [{"id": f"s{n}", "text": "So.", "state": "doubtful", "reason": said} for n, said in enumerate(reasons)]
section = {"id": "one", "title": "One", "blocks": [{"id": "b", "kind": "paragraph", "sentences": sentences}]}
make("DraftRevision", query=query, number=1, kind="stale", content={"sections": [section]})
for said in SAID:
    run = make("Pass", query=query, options_data={}, error=said, notice=said)
    make("Job", research_pass=run, key="plan", uses_model=True, inputs={}, error=said)
    make("Source", query=query, reason=said, dead=said)
    make("Upload", collection=collection, size=0, reason=said)
call_command("migrate", verbosity=0)

from research.drafts.grounds import is_stale
from research.models import DraftRevision, Job, Pass, Source, Upload
fields = [(Pass, "error"), (Pass, "notice"), (Job, "error"), (Source, "reason"), (Source, "dead"), (Upload, "reason")]
print(json.dumps({
    "columns": [sorted(model.objects.values_list(name, flat=True)) for model, name in fields],
    "dead": Source.objects.exclude(dead="").count(),
    "causes": Job.objects.values("error").distinct().count(),
    "stale": [is_stale(claim) for claim in DraftRevision.objects.get().draft.claims],
}))
"""


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_they_stay_as_text_and_a_stale_sentence_stays_stale(site, database):
    if database == "postgresql":
        site.postgres = Postgres()
        site.environment["DATABASE_URL"] = site.postgres.url
    site.run("migrate", "research", "0001_initial")
    found = json.loads(site.run("shell", "-v0", "-c", f"SAID = {SAID!r}\n{SCRIPT}").stdout)
    assert found == {"columns": [sorted(SAID)] * 6, "dead": 4, "causes": 5, "stale": [True, False]}
