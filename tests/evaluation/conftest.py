import json

import pytest

from research.engine.endpoints import configured_endpoints
from research.evaluation.judge import Judge
from research.evaluation.questions import read_questions
from research.evaluation.selection import select
from research.evaluation.trials import Trials
from research.method.options import choose_options
from research.models import Query
from research.runs import control
from tests.driving import work


@pytest.fixture(autouse=True)
def own_data_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


@pytest.fixture
def jsonl(tmp_path):
    def write(*rows, name="questions.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / name

    return write


@pytest.fixture
def judge(db, standins):
    return Judge(configured_endpoints())


@pytest.fixture
def evaluate(db, standins):
    """Each call begins afresh, as a new process would."""

    def finish(query_id, arm):
        control.resume(query_id)
        work(Query.objects.get(pk=query_id))

    def run(make_study, path, arms=("full",), **how):
        short = getattr(make_study, "kind", "") == "answers"
        trials = Trials(choose_options("quick", questions=2, words=300, reading=2400, short=short), finish, **how)
        selection = select(read_questions(path))
        study = make_study(selection, arms, trials, Judge(configured_endpoints()))
        return study.results([study.measure(question) for question in selection.questions])

    return run
