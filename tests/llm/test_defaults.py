"""The models that a key alone gets."""

import inspect
import re
from typing import get_args

import pytest
from openai.types.shared import chat_model

from research.engine.endpoints import configured_endpoints


@pytest.fixture
def defaults(settings):
    settings.OPENAI_API_KEY = "a-key"
    return [endpoint.model for endpoint in configured_endpoints()]


def test_a_key_alone_gets_a_main_model_and_a_cheaper_one(db, defaults):
    assert defaults == ["gpt-6.1-terra", "gpt-6-luna"]


def test_the_pinned_sdk_serves_the_defaults_and_lists_neither_as_retiring(db, defaults):
    notes = inspect.getsource(chat_model).partition('"""')[2]
    retiring = set(re.findall(r'"([\w.-]+)"', notes))
    assert "gpt-5-mini" in retiring  # or else the SDK has moved its list
    assert set(defaults) <= set(get_args(chat_model.ChatModel)) - retiring
