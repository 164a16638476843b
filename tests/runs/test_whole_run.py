import pytest

from research.drafts.draft import SUMMARY_ID, State
from research.reports.as_json import run_as_json
from tests.driving import research

pytestmark = pytest.mark.usefixtures("db", "standins")


@pytest.mark.parametrize("depth", ["quick", "standard", "deep", "paper"])
def test_every_depth_ends_in_a_cited_report_that_opens_with_its_summary(depth):
    query = research(depth=depth, questions=3)
    run = run_as_json(query)
    assert (run["status"], run["error"], run["ending"]) == ("complete", None, "cap")
    assert query.report.draft.sections[0].id == SUMMARY_ID
    assert [run["revisions"][0]["kind"], run["revisions"][-1]["kind"]] == ["draft", "report"]
    assert len(run["qa_pairs"]) == 3
    assert "## References" in run["report"]
    assert any(claim.state == State.SUPPORTED for claim in query.report.draft.claims)


def test_the_page_shows_the_report(signed_in, owner):
    query = research(owner)
    claim = query.report.draft.claims[1]
    for path in (
        "",
        "live/",
        "sources/",
        "review/",
        "activity/",
        f"revisions/{query.report.number}/sentences/{claim.id}/",
    ):
        assert signed_in.get(query.get_absolute_url() + path).status_code == 200
