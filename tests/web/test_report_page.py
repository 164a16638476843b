import lxml.html
import pytest
from asgiref.sync import sync_to_async
from django.contrib.sessions.models import Session

from research.drafts.draft import Block, Draft, Section, Sentence, State
from research.engine.status import locked
from research.library.labelling import rename
from research.models import StoredText
from research.reports.history import add_revision
from research.runs import control
from research.runs.steering.instructions import instruct
from research.teams.links import create_link
from research.web.live.socket import CLOSED_TO_READER
from tests.driving import QUESTION, begin, research, work
from tests.processes import PASSWORD
from tests.teams.cast import client_of, new_team, new_user, socket_of

pytestmark = pytest.mark.usefixtures("standins")


def page_of(client, query, tail=""):
    return lxml.html.fromstring(client.get(query.get_absolute_url() + tail).text)


def test_the_whole_question_can_be_read_whenever_the_title_is_not_it(signed_in, owner):
    brief = f"{QUESTION} {'We run forty schools. ' * 20}Mind the budget."
    assert brief in page_of(signed_in, begin(owner, brief)).get_element_by_id("brief").text_content()
    query = begin(owner)
    assert not page_of(signed_in, query).xpath("//*[@id='brief']")
    rename(query.pk, "Council briefing")
    assert QUESTION in page_of(signed_in, query).get_element_by_id("brief").text_content()


def test_a_run_that_ends_without_a_report_offers_to_ask_again(signed_in, owner, standins):
    standins.web.results = []
    empty, cancelled = research(owner), begin(owner)
    control.cancel(cancelled.pk)
    for query in (empty, cancelled):
        assert page_of(signed_in, query).xpath("//*[@id='notices']//a/@href") == [f"/?from={query.pk}"]


def test_every_tab_counts_what_the_review_lists_and_doubts_come_first(signed_in, owner):
    states = (State.UNCHECKED, State.SUPPORTED, State.DISPUTED, State.DOUBTFUL, State.UNVERIFIED)
    sentences = tuple(Sentence(f"s{n}", f"It is {state.value}.", state=state) for n, state in enumerate(states))
    with locked(begin(owner).pk) as query:
        add_revision(query, Draft((Section("one", "One", (Block("b", "paragraph", sentences),)),)), "revise")
    listed = page_of(signed_in, query, "review/").xpath("//p[@class='prose']/a/text()")
    assert listed == ["It is doubtful.", "It is disputed.", "It is unchecked."]
    for tail in ("", "sources/", "review/", "compare/1/1/"):
        assert page_of(signed_in, query, tail).xpath("//*[@id='report-tabs']//span/text()") == ["3"]


def test_a_follow_up_does_not_bring_back_the_sections_that_had_no_evidence(signed_in, owner, researched):
    query = researched(owner)
    sections = page_of(signed_in, query).xpath("//article/section/@id")
    instruct(query.pk, "How loud are they?", owner)
    page = page_of(signed_in, query)
    assert page.xpath("//article/section/@id")[:-1] == sections
    assert page.xpath("count(//*[@id='plan']//*[@class='meta'][normalize-space()='Waiting'])") == 1


def test_a_section_that_had_no_evidence_can_be_researched_from_the_plan(signed_in, owner, researched):
    query = researched(owner)
    button = page_of(signed_in, query).xpath("//*[@id='plan']//button")[0]
    signed_in.post(button.get("hx-post"))
    section = work(query).report.draft.section(button.get("id").removeprefix("research-"))
    assert section.claims and all(claim.is_grounded for claim in section.claims)


def test_a_link_shows_the_short_answer_with_the_report_and_with_no_other_revision(client, owner):
    query = research(owner, short=True)
    shown = [client.get(create_link(query, revision=number).get_absolute_url()).text for number in (None, 1)]
    assert [f"<b>{query.answer}</b>" in page for page in shown] == [True, False]


def test_a_page_that_was_read_in_two_versions_is_one_source(signed_in, owner, researched):
    query = researched(owner)
    before = page_of(signed_in, query, "sources/").xpath("//main//li/@id")
    for row in (before[0], before[-1]):
        old = query.sources.get(pk=row.removeprefix("source-"))
        new = query.sources.create(kind=old.kind, url=old.url, title="Retitled", text=StoredText.keep("Changed."))
    page = page_of(signed_in, query, "sources/")
    assert page.xpath("//main//li/@id") == [*before[:-1], f"source-{new.pk}"]
    assert f"{query.get_absolute_url()}sources/{old.pk}/" in page.xpath(f"//*[@id='source-{new.pk}']//@href")


def test_a_paused_run_shows_what_it_has_found_and_no_work_in_hand(signed_in, owner):
    query = work(begin(owner), lambda query: query.qa_pairs.exists())
    control.pause(query.pk)
    activity = page_of(signed_in, query).get_element_by_id("activity")
    assert activity.find_class("asked") and not activity.find_class("task")


def test_an_earlier_revision_leads_to_what_it_changed(signed_in, owner, researched):
    query = researched(owner)
    links = page_of(signed_in, query, "revisions/2/").xpath("//*[@id='notices']//@href")
    assert f"{query.get_absolute_url()}compare/1/2/" in links


@pytest.mark.parametrize(("address", "is_warned"), [("http://127.0.0.1:8000", True), ("http://example.com", False)])
def test_a_link_that_no_other_computer_can_open_says_so(signed_in, owner, settings, address, is_warned, researched):
    settings.REDRAFT_URL = address
    query, team = researched(owner), new_team(owner)
    create_link(query)
    invited = {"email": new_user("editor").email, "role": "editor"}
    replies = (
        signed_in.get(f"{query.get_absolute_url()}sharing/"),
        signed_in.post(f"{team.get_absolute_url()}invitations/", invited, follow=True),
    )
    assert ["only on this computer" in reply.text for reply in replies] == [is_warned] * 2
    assert ["--host 0.0.0.0" in reply.text for reply in replies] == [is_warned] * 2  # a wheel comes with no docs


def test_a_report_with_no_owner_is_not_a_teammates_own(owner, outsider):
    query = research(None)
    query.shares.create(team=new_team(owner, viewer=outsider))
    query.shares.create(team=new_team(owner, "Auditors"))
    page = client_of(outsider).get("/").text
    assert str(query) in page and "Auditors" not in page and f"{query.pk}/delete/" not in page


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("path", ["logout", "password/change"])
async def test_a_running_page_closes_at_once_when_its_session_ends(owner, client, path):
    query = await sync_to_async(begin)(owner)
    socket = await socket_of(owner, f"/ws{query.get_absolute_url()}")
    await socket.receive_from(10)
    await socket.receive_nothing(0.3)  # the rounds that joining sets off
    if path == "logout":
        client.cookies["sessionid"] = (await Session.objects.aget()).pk
    else:
        await client.aforce_login(owner)
    new = "another long password"
    await sync_to_async(client.post)(
        f"/accounts/{path}/", {"oldpassword": PASSWORD, "password1": new, "password2": new}
    )
    assert (await socket.receive_output(5))["code"] == CLOSED_TO_READER
    await socket.disconnect()


def test_a_report_whose_sections_were_all_cut_is_not_said_to_await_its_plan(signed_in, owner):
    query = begin(owner)
    assert "No plan yet" in page_of(signed_in, query).get_element_by_id("plan").text_content()
    work(query).plans.create(sections=[])
    assert "has no sections" in page_of(signed_in, query).get_element_by_id("plan").text_content()
