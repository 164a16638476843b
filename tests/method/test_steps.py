"""A step is one file, and its prompt is made to fit the window."""

import sys
from importlib import invalidate_caches

import pytest
from jinja2 import UndefinedError

from research.method import step, steps
from research.method.perform import perform
from research.method.ports import Brief
from research.text.words import estimate_tokens
from tests.method.analyst import Analyst
from tests.method.bench import Bench, small

BRIEF = Brief("Should our city adopt heat pumps?", "1 May 2025")
GLOSSARY = """\
from research.method.replies import Reply
from research.method.step import Step


class Glossary(Reply):
    terms: list[str]


STEP = Step("glossary", "Name the hard words in: {{ lines | join(' ') }}", Glossary, "light", ("lines",))
"""


@pytest.fixture
def glossary(tmp_path, monkeypatch):
    step.step_named("plan")  # so that the real steps are declared in the table that outlives this test
    (tmp_path / "glossary.py").write_text(GLOSSARY)
    monkeypatch.setattr(steps, "__path__", [*steps.__path__, str(tmp_path)])
    monkeypatch.setattr(step, "_declared", dict(step._declared))
    invalidate_caches()
    yield step.step_named.__wrapped__("glossary")
    del sys.modules[f"{steps.__name__}.glossary"], steps.glossary


def test_a_new_file_is_a_step_with_its_prompt_form_role_and_what_may_be_cut(glossary):
    model = Analyst(glossary='Here: {"terms": ["COP"]}')
    model.tokens, lines = 2000, [f"Line {number} is about the COP." for number in range(1000)]
    assert perform(model, BRIEF, glossary, {"lines": lines, "words": 50}) == {"terms": ["COP"]}
    (prompt,) = model.prompts("glossary")
    assert (prompt.routine, prompt.schema["required"]) == (True, ["terms"])
    assert lines[0] in prompt.user and lines[-1] not in prompt.user
    assert BRIEF.question in prompt.system and BRIEF.today in prompt.system


def test_a_missing_input_raises(glossary):
    with pytest.raises(UndefinedError, match="lines"):
        perform(Analyst(), BRIEF, glossary, {"words": 50})


def test_every_prompt_of_a_run_fits_a_small_window():
    bench = Bench(small("standard", questions=3, reading=12_000))
    bench.run.window = bench.model.tokens = 4096
    assert bench.work().run.outcome == "complete"
    prompts = [call.prompt for call in bench.model.calls]
    assert max(estimate_tokens(prompt.system + prompt.user) + prompt.max_tokens for prompt in prompts) <= 4096
