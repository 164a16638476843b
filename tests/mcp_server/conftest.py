import pytest

from tests.mcp_server.assistant import Assistant


@pytest.fixture
def assistant(standins, owner):
    return Assistant(owner)


@pytest.fixture
def finished(researched, owner):
    return researched(owner, questions=1, words=300)
