from io import BytesIO, StringIO

import docx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from research.method import perform
from research.method.house import Heading, House
from research.models import Outline, Query, WordTemplate
from research.runs.steering.instructions import instruct
from tests.api.conftest import Caller
from tests.driving import QUESTION, research, work
from tests.exports.test_word_templates import saved, template
from tests.teams.cast import client_of, new_team

BOARD = {
    "name": "Board paper",
    "sections": "Executive summary | The decision first\r\n\r\n## Costs: now and later | In euros\r\nRisks",
    "instructions": "Use British spelling.",
}


@pytest.fixture
def team(owner):
    return new_team(owner)


@pytest.fixture
def outline(team, signed_in):
    assert signed_in.post(f"/teams/{team.pk}/outlines/", BOARD).status_code == 302
    return Outline.objects.get()


@pytest.fixture
def prompts(monkeypatch):
    made, usual = [], perform._prompt
    monkeypatch.setattr(perform, "_prompt", lambda *given: made.append(usual(*given)) or made[-1])
    return made


def upload(client, team, content):
    file = SimpleUploadedFile("House.docx", content)
    return client.post(f"/teams/{team.pk}/template/upload/", {"template": file}, follow=True)


def test_a_report_has_its_outlines_headings_and_its_writers_get_the_instructions(outline, signed_in, standins, prompts):
    signed_in.post("/", {"question": QUESTION, "web": "on", "depth": "quick", "questions": 2, "outline": outline.pk})
    outline.delete()
    query = work(Query.objects.get())
    sections = query.report.draft.sections
    assert [section.title for section in sections] == ["Executive summary", "Costs: now and later", "Risks"]
    assert "In euros" in query.current_plan[0].goal
    instruct(query.pk, "And the noise?", query.owner)
    work(query)
    writing = [prompt.system for prompt in prompts if prompt.task in ("plan", "report", "summary")]
    assert len(writing) > 3
    assert all("Use British spelling." in text and "The decision first" in text for text in writing)


def test_the_extractive_writer_keeps_to_an_outline_too(outline, owner, standins):
    query = research(owner, house=outline.house, close_wording=True)
    assert [item.title for item in query.current_plan] == ["Costs: now and later", "Risks"]


def test_the_planner_fills_headings_in_but_cannot_add_drop_or_reorder_them():
    house = House(headings=(Heading(title="1. Costs", goal="In euros."), Heading(title="Risks")))
    planned = [{"title": "Extra", "goal": "x"}, {"title": "costs", "goal": "Of pumps.", "words": 200}]
    assert house.fitted(planned, "Heat pumps") == [
        {"title": "1. Costs", "goal": "In euros. Of pumps.", "words": 200},
        {"title": "Risks", "goal": "Risks: Heat pumps", "words": 0, "sources": []},
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({}, "that name already"),
        ({"name": "B", "sections": "A\na"}, "heading of its own"),
        ({"name": "B", "sections": "| goal"}, "heading of its own"),
        ({"name": "B", "sections": "\n".join("ABCDEFGHIJKLM")}, "at most 12"),
    ],
)
def test_a_bad_outline_is_refused_and_what_was_typed_stays(outline, signed_in, change, cause):
    response = signed_in.post(f"/teams/{outline.team_id}/outlines/", BOARD | change)
    assert (response.status_code, cause in response.text, "British" in response.text) == (400, True, True)


def test_an_outline_is_only_for_its_team_and_for_a_whole_report(outline, owner, outsider, standins):
    asked = {"question": QUESTION, "outline": outline.pk}
    assert "no outline" in Caller(outsider)("post", "/queries", asked, 422)["detail"]
    assert client_of(outsider).post("/", asked | {"web": "on"}).status_code == 400
    assert "Board paper" not in client_of(outsider).get("/", {"outline": outline.pk}).text
    assert "cannot follow" in Caller(owner)("post", "/queries", asked | {"short": True}, 422)["detail"]


def test_the_api_saves_an_outline_and_starts_from_it(team, owner, standins):
    api, given = Caller(owner), {"name": "Memo", "sections": [{"title": "Options"}]}
    number = api("post", f"/teams/{team.pk}/outlines", given)["id"]
    api("put", f"/teams/{team.pk}/outlines/{number}", given | {"instructions": "Be brief."})
    assert [each["instructions"] for each in api("get", f"/teams/{team.pk}/outlines")] == ["Be brief."]
    api("post", "/queries", {"question": QUESTION, "outline": number})
    assert Query.objects.get().current_pass.options.house.headings == (Heading(title="Options"),)


def test_a_word_export_takes_the_template_of_the_readers_own_team(team, owner, outsider, signed_in, standins):
    query = research(owner)
    query.shares.create(user=outsider, role="viewer")
    upload(signed_in, team, saved(template()))
    link = f"{query.get_absolute_url()}download/?format=docx&template={team.pk}"
    from_api = Caller(owner).send("get", f"/queries/{query.pk}/export?format=docx&template={team.pk}")
    for response in (signed_in.get(link), from_api):
        assert docx.Document(BytesIO(response.content)).sections[0].header.paragraphs[0].text.startswith("Board paper")
    assert "House.docx" in signed_in.get(f"{query.get_absolute_url()}export/").text
    assert client_of(outsider).get(link).status_code == 409


@pytest.mark.parametrize(("content", "cause"), [(b"", "Save it as"), (b"PK junk", "Save it as"), (None, "10 MB")])
def test_a_bad_template_is_refused_and_the_earlier_one_stays(team, signed_in, content, cause):
    upload(signed_in, team, good := saved(template()))
    assert cause in upload(signed_in, team, bytes(11 * 2**20) if content is None else content).text
    assert WordTemplate.objects.get().content == good


def test_the_command_line_saves_and_lists_a_house_style(team, tmp_path, monkeypatch):
    monkeypatch.setattr("research.management.base.prepare_database", lambda: None)
    (path := tmp_path / "house.docx").write_bytes(saved(template()))
    saving = ("--outline", "Memo", "--section", "Costs | In euros", "--section", "Risks", "--template", str(path))
    call_command("style", "energy", *saving, stdout=(listed := StringIO()))
    assert listed.getvalue() == f"Energy (team {team.pk})\n  Word template: house.docx\n  Memo: Costs; Risks\n"
    with pytest.raises(CommandError, match="names no one outline"):
        call_command("ask", QUESTION, "--outline", "Other")
