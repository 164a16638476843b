import pytest

from research.models import Job
from research.refusal import Refused
from research.runs.steering.plans import Reviewed, start_with_plan
from tests.driving import research, work
from tests.steering.reading import fresh


@pytest.fixture
def waiting(owner, standins):
    return research(owner, review_plan=True, questions=3)


def test_a_run_waits_with_its_plan_and_holds_no_worker(waiting):
    assert (waiting.status, waiting.latest) == ("waiting", None)
    assert waiting.current_pass.progress.clarify == ["Which country matters most?"]
    assert not Job.objects.filter(finished=None).exists()


def test_the_report_follows_the_reviewed_plan_and_the_answers(waiting, owner, standins):
    rows = [
        Reviewed("part3", "Results"),
        Reviewed("", " Noise\r\n", "How loud?"),
        Reviewed("part1", "Now"),
        Reviewed("", ""),
    ]
    asked_before = len(standins.model.calls)
    start_with_plan(waiting.pk, rows, ["Norway"], owner)
    query = work(waiting)
    sections = query.report.draft.sections[1:]
    assert [(s.id, s.title) for s in sections] == [("part3", "Results"), ("part6", "Noise"), ("part1", "Now")]
    assert all(section.claims for section in sections)
    assert [item.title for item in query.plans.get(author=owner).items] == ["Results", "Noise", "Now"]
    assert "Which country matters most? Norway" in standins.model.calls[asked_before].request.system


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([], "from 1 to 12"),
        ([Reviewed("", "Many")] * 13, "from 1 to 12"),
        ([Reviewed("part1", " ", "A goal")], "no title"),
        ([Reviewed("part1", "x" * 121)], "Shorten"),
    ],
)
def test_a_bad_plan_is_refused_and_the_run_goes_on_waiting(waiting, owner, rows, cause):
    with pytest.raises(Refused, match=cause):
        start_with_plan(waiting.pk, rows, [], owner)
    assert (fresh(waiting).status, waiting.plans.count()) == ("waiting", 1)


def test_a_plan_starts_only_once(waiting, owner):
    start_with_plan(waiting.pk, [Reviewed("part1", "Now"), Reviewed("part1", "Then")], [], owner)
    with pytest.raises(Refused, match="no longer waiting"):
        start_with_plan(waiting.pk, [Reviewed("part2", "Costs")], [], owner)
    assert [item.id for item in waiting.plans.last().items] == ["part1", "part6"]
