import json

import pytest
from django.core.management import CommandError

from research.management.conversing import find_report
from tests.commands.test_ask import SMALL
from tests.driving import QUESTION


def test_a_report_is_questioned_cut_and_put_back_from_a_terminal(site):
    whole = json.loads(site.run("ask", QUESTION, *SMALL, "--json").stdout)

    answer = site.run("question", whole["id"], "What do they cost?")
    assert answer.returncode == 0, answer.stderr
    assert "\n\n[" in answer.stdout and "--answer 1" in answer.stderr

    cut = site.run("revise", "last", "Cut this to 120 words")
    assert cut.returncode == 0, cut.stderr
    assert "## References" in cut.stdout and len(cut.stdout) < len(whole["report"])
    assert "Left out, in whole or in part:" in cut.stderr
    assert f"This is revision {len(whole['revisions']) + 1}." in cut.stderr

    undone = json.loads(site.run("revise", "last", "--undo", "--json").stdout)
    assert undone["decision"] == "undone"
    assert undone["report"].partition("\n## ")[2] == whole["report"].partition("\n## ")[2]


@pytest.mark.parametrize(("name", "cure"), [("last", "Make one with `redraft ask`"), ("7", "Give a run's id")])
def test_a_report_that_is_not_there_is_refused_with_the_cure(db, name, cure):
    with pytest.raises(CommandError, match=cure):
        find_report(name)
