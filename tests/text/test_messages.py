import copy
import json
import pickle

import pytest
from pydantic import BaseModel, ValidationError

from research.text.messages import Message, MessageText, code_of, from_json, joined, render, to_json

SLOW = Message("slow", "%(name)s took %(seconds)s seconds.", name="100% {sure}", seconds=3)
NESTED = joined(Message("waiting", "Waiting: %(why)s", why=SLOW), "Its own words.")
JAPANESE = {"Waiting: %(why)s": "待機中：%(why)s", SLOW.wording: "%(name)sは%(seconds)s秒。"}


class Result(BaseModel):
    trouble: MessageText


def test_a_message_reads_as_its_english():
    assert f"{NESTED}" == "Waiting: 100% {sure} took 3 seconds. Its own words."


@pytest.mark.parametrize(
    "carry",
    [
        lambda text: str(ValueError(text)),
        lambda text: from_json(json.loads(json.dumps(to_json(text)))),
        lambda text: Result.model_validate(Result(trouble=text).model_dump()).trouble,
        lambda text: Result.model_validate_json(Result(trouble=text).model_dump_json()).trouble,
        lambda text: pickle.loads(pickle.dumps(text)),
        copy.deepcopy,
    ],
)
def test_codes_and_parameters_survive_being_carried(carry):
    assert (code_of(carry(SLOW)), carry(SLOW).params["seconds"]) == ("slow", 3)
    assert render(carry(NESTED), JAPANESE.__getitem__) == "待機中：100% {sure}は3秒。Its own words."


@pytest.mark.parametrize("text", ["slow", f"{SLOW} ", SLOW.wording, json.dumps(to_json(SLOW))])
def test_free_text_is_never_taken_for_a_message(text):
    stored = from_json(json.loads(json.dumps(to_json(text))))
    assert (code_of(stored), render(stored, JAPANESE.__getitem__)) == ("", text)


def test_a_message_joined_with_nothing_keeps_its_code():
    assert (code_of(joined("", SLOW)), joined("", "")) == ("slow", "")


def test_a_field_takes_only_text():
    with pytest.raises(ValidationError):
        Result(trouble=None)
