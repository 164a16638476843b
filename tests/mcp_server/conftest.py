import pytest

from tests.driving import research
from tests.mcp_server.assistant import Assistant


@pytest.fixture
def assistant(standins, owner):
    return Assistant(owner)


@pytest.fixture
def finished(standins, owner):
    return research(owner, questions=1, words=300)
