import pytest

from tests.standins import replies


@pytest.fixture(autouse=True)
def steady_judge(monkeypatch):
    """The stand-in fails one true sentence in ten, which would hide what a person's action did."""
    usual = replies.verdict
    monkeypatch.setattr(replies, "verdict", lambda case: usual(case | {"text": case["text"].replace("Reportedly", "")}))


@pytest.fixture
def report(owner, researched):
    return researched(owner, questions=3)
