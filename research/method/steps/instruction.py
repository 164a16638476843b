"""Reads what an instruction asks for, so that code can hold the revision to it."""

from research.method.jobs import Jobs
from research.method.replies import Reply
from research.method.step import Step

_PROMPT = """\
The report is finished. {{ "This passage is selected" if is_part else "This is its text" }}, of {{ length }} words:
{% for section in sections %}
<written title="{{ section.title }}">
{{ section.text }}
</written>
{% endfor %}

Its reader gives this instruction:
<instruction>{{ instruction }}</instruction>

Do not carry it out. Say what it asks for:
- "rewrites": whether it asks for any change other than a translation.
- "removes": whether it asks to shorten, sum up or leave out anything.
- "words": the length that all of this text is to have afterwards, if the instruction sets or implies one ("halve it"; \
a page has 450 words; plain "shorter" is two thirds). Give 0 if it sets none, or one only for a part of the text.
- "is_most": whether that length is only an upper limit, as in "under 500 words".
- "language": if the text is to be put into another language, its code, such as "de" or "pt-br"; otherwise "".
- "terms": for a translation, up to 15 recurring terms of art, each with the word that a specialist would use in that \
language, as "term = translation".
- "cannot": empty, unless no editing of this text can do it, as when it is a question or needs new research. Then tell \
the reader so in one sentence.
Reply with JSON on one line: {"rewrites": true, "removes": false, "words": 0, "is_most": false, "language": "", \
"terms": [], "cannot": ""}
"""


class Intent(Reply):
    rewrites: bool
    removes: bool = False
    words: int = 0
    is_most: bool = False
    language: str = ""
    terms: list[str] = []
    cannot: str = ""


STEP = Step("instruction", _PROMPT, Intent, cuttable=("sections",))


def intent_of(
    jobs: Jobs, key: str, instruction: str, sections: list[dict[str, str]], length: int, *, is_part: bool
) -> Intent:
    inputs = {"instruction": instruction, "sections": sections, "length": length, "is_part": is_part, "words": 200}
    return Intent.model_validate(jobs.result(f"{key}/instruction", STEP.name, inputs.copy))
