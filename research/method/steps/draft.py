"""The first draft, from memory. It is the noise that research removes."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from research.drafts.align import carry_ids
from research.drafts.draft import Section
from research.method.jobs import JobFailed, Jobs, together
from research.method.prose import read_sections
from research.method.state import PlanItem, Revision, Run
from research.method.step import Step

_ROUGH_WORDS = 200  # of a section: enough to show what research must settle
_PROMPT = """\
{% if short %}
Guess the answer from memory, in one sentence of under 15 words.
{% else %}
The report's sections: {{ outline | join("; ") }}.
Write a rough first draft from memory, in plain, specific sentences that research can confirm or correct. No \
citations, links or preamble.
{% for section in sections %}
<section title="{{ section.title }}">{{ section.goal }}</section>
{% endfor %}
{% if sections | length == 1 %}
Write only the body of this section, without its heading.
{% else %}
Write each section under its title, as a "##" heading.
{% endif %}
<length>about {{ words }} words</length>
{% endif %}
"""
STEP = Step("draft", _PROMPT, is_shown=True)


def by_section(run: Run, jobs: Jobs, words: int = _ROUGH_WORDS) -> None:
    rough = (item.model_copy(update={"words": min(item.words, words)}) for item in _missing(run))
    _draft(run, jobs, [[item] for item in rough])


def as_a_whole(run: Run, jobs: Jobs) -> None:
    _draft(run, jobs, [missing] if (missing := _missing(run)) else [])


def _missing(run: Run) -> list[PlanItem]:
    return [item for item in run.in_focus if not run.draft.section(item.id)]


def _draft(run: Run, jobs: Jobs, groups: list[list[PlanItem]]) -> None:
    """Drafts the groups in parallel, as one revision."""
    draft = run.draft
    for sections in together(partial(_written, run, jobs, group) for group in groups):
        for section in sections:
            draft = draft.with_section(section)
    if groups:
        run.commit(Revision(kind="draft", draft=draft))


def _written(run: Run, jobs: Jobs, items: list[PlanItem]) -> list[Section]:
    sections = [Section(item.id, item.title) for item in items]
    if not run.options.denoise:
        return sections
    key = f"draft/{items[0].id}"
    inputs = {
        "outline": [item.title for item in run.plan],
        "sections": [item.model_dump(include={"title", "goal"}) for item in items],
        "words": sum(item.words for item in items),
    }
    with suppress(JobFailed):  # research can fill a section that has no first draft
        sections = read_sections(jobs.result(key, STEP.name, inputs.copy), sections, run.request)
    unsourced = (s.map_claims(lambda claim: replace(claim, cites=(), premises=(), cell_cites=())) for s in sections)
    return [replace(s, blocks=carry_ids((), s.blocks, f"{run.name}/{key}/{s.id}")) for s in unsourced]
