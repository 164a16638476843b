import pytest

from research.access import Access, Role
from research.models import Comment, Status
from research.teams.comments import add_comment, threads_of
from research.web.live.parts import render_parts
from tests.driving import research, work
from tests.library.reports import make_report, revise, url
from tests.markup import on_one_line


@pytest.fixture
def comment(report, owner):
    return add_comment(report.latest, report.latest.draft.claims[1].id, owner, "Which north?")


def pushed(query):
    query.refresh_from_db()
    return render_parts(Access(query, Role.VIEWER))["comments/panel.html"]


def test_a_viewers_comment_is_pushed_as_text(as_viewer, report):
    assert "Select a sentence to comment" in pushed(report)
    address = url("add_comment", report, 1, report.latest.draft.claims[0].id)
    assert as_viewer.post(address, {"text": '<img hx-get="/x">\0\r\nReally?'}).status_code == 204
    assert "&lt;img hx-get=&quot;/x&quot;&gt;\nReally?" in pushed(report)


@pytest.mark.parametrize(("text", "said"), [(" \n", "empty"), ("x" * 1501, "the most is 1500")])
def test_a_bad_comment_is_refused_with_the_reason(signed_in, report, text, said):
    response = signed_in.post(url("add_comment", report, 1, report.latest.draft.claims[0].id), {"text": text})
    assert (response.status_code, said in response.text, Comment.objects.count()) == (409, True, 0)


def test_a_comment_needs_a_sentence(signed_in, report):
    assert signed_in.post(url("add_comment", report, 1, "none"), {"text": "Hm."}).status_code == 409


def test_a_comment_follows_its_sentence_when_it_is_moved_and_reworded(report, comment):
    revise(report, "Installers are very scarce in the north. Heat pumps work well in cold winters.")
    panel = pushed(report)
    assert f'data-select="{comment.sentence_id}">Installers are very scarce in the north.' in on_one_line(panel)
    assert "It read differently" in panel


def test_a_comment_whose_sentence_is_gone_says_so_and_shows_it(signed_in, report, comment):
    revise(report, "Heat pumps work well in cold winters.")
    panel = pushed(report)
    assert "no longer in the report" in panel
    assert "Installers are scarce in the north." in panel
    assert "data-select" in signed_in.get(url("comments", report, 1)).text


def test_a_comment_typed_while_its_sentence_went_is_kept(signed_in, report):
    address = url("add_comment", report, 1, report.latest.draft.claims[2].id)
    revise(report, "Heat pumps work well in cold winters.")
    signed_in.post(address, {"text": "Which year?"})
    assert "Which year?" in pushed(report)


def test_an_earlier_revision_does_not_call_a_later_sentence_gone(signed_in, report, owner):
    later = revise(report, "Boilers cost little.")
    add_comment(later, later.draft.claims[0].id, owner, "Do they?")
    assert "came after this revision" in signed_in.get(url("revision", report, 1)).text


def test_threads_stand_in_reading_order(report, owner, comment):
    earlier = add_comment(report.latest, report.latest.draft.claims[0].id, owner, "How cold?")
    assert [thread.first for thread in threads_of(report, report.latest)] == [earlier, comment]


def test_an_editor_resolves_and_a_reply_reopens(as_editor, as_viewer, report, comment):
    assert as_viewer.post(url("resolve_comment", report, comment.pk)).status_code == 403
    as_editor.post(url("resolve_comment", report, comment.pk))
    assert "Resolved by editor@example.com" in pushed(report)

    as_viewer.post(url("reply_to_comment", report, comment.pk), {"text": "Not yet."})
    as_viewer.post(url("reply_to_comment", report, comment.replies.get().pk), {"text": "Nor now."})
    (thread,) = threads_of(report, report.latest)
    assert [each.text for each in thread.comments] == ["Which north?", "Not yet.", "Nor now."]
    assert thread.first.resolved is None


def test_an_editor_reopens(as_editor, report, comment):
    for action in ("resolve_comment", "reopen_comment"):
        as_editor.post(url(action, report, comment.pk))
    assert "Resolved by" not in pushed(report)


def test_a_comment_cannot_be_reached_through_another_report(client, outsider, comment):
    client.force_login(outsider)
    own = make_report(outsider)
    names = ("reply_to_comment", "resolve_comment", "reopen_comment", "send_comment")
    assert {client.post(url(name, own, comment.pk), {"text": "Hm."}).status_code for name in names} == {404}


def test_a_comment_on_a_finished_report_is_sent_once_as_an_instruction(signed_in, owner, standins):
    query = research(owner)
    claim = query.report.draft.claims[0]
    comment = add_comment(query.report, claim.id, owner, "Find newer figures. " * 75)
    address = url("send_comment", query, comment.pk)
    assert [signed_in.post(address).status_code for _ in range(2)] == [204, 409]

    instruction = query.instructions.get()
    assert comment.text in instruction.text
    assert claim.text[:20] in instruction.text
    assert "Sent as an instruction" in pushed(query)
    assert (work(query).status, query.passes.count()) == (Status.COMPLETE, 2)
