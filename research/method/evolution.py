"""Self-evolution, the same for plan, question, answer and report."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from pydantic import Field

from research.method.jobs import Inputs, JobFailed, Jobs, together
from research.method.options import Evolution
from research.method.replies import Filled, Reply
from research.method.step import Step

CRITIQUE_WORDS = 150
# It follows the step's own prompt, so that all stages and variants begin alike and a provider can cache that part.
STAGES = """
{% if stage == "critique" %}

# Stage: critique
Do not do the task yourself. Judge this attempt at it, as the requester would:
<attempt>
{{ attempt | shown }}
</attempt>

Name its worst faults and omissions and how to mend them, in at most 100 words. Then score from 1 (useless) to 5 \
(faultless) its helpfulness (meets the intent, accurate, easy to follow) and its comprehensiveness (nothing important \
is missing).
Reply with JSON only: {"critique": "...", "helpfulness": 3, "comprehensiveness": 3}
{% elif stage == "revision" %}

# Stage: revision
An earlier attempt:
<attempt>
{{ attempt | shown }}
</attempt>

A judge's critique of it: {{ review.critique }}

Do the task again, keeping what was good and mending what the critique names. Reply in the same form as the attempt, \
with no comment.
{% elif stage == "merge" %}

# Stage: merge
{% for attempt in attempts %}
<attempt>
{{ attempt | shown }}
</attempt>
{% endfor %}

Merge these attempts into the one best reply to the task. Keep what is best in each, say nothing twice, and add \
nothing of your own. Keep the numbers that point at evidence exactly as they are. Reply in the same form as the \
attempts, with no comment.
{% elif variant %}
{# Reasoning models refuse sampling settings, so variants differ by their angle as well. #}
Where there is a choice, favour {{ ["risks, limits and objections", "figures and measurements",
"the most recent developments", "causes and practical consequences"][(variant - 1) % 4] }}.
{% endif %}
"""


class Critique(Reply):
    critique: Filled
    helpfulness: int = Field(ge=1, le=5)
    comprehensiveness: int = Field(ge=1, le=5)


def evolve(
    jobs: Jobs,
    key: str,
    step: Step,
    setting: Evolution,
    inputs: Callable[[int], Inputs],
    unite: Callable[[list[Any]], Any] | None = None,
) -> Any:
    """Samples variants in parallel, has each criticised and revised, and merges them. `inputs` takes the variant.

    The model merges, unless code can `unite` the variants without losing any of them.
    """

    def ask(name: str, index: int, **stage: Any) -> Any:
        return jobs.result(f"{key}/{name}", step.name, lambda: inputs(index) | stage)

    def variant(index: int) -> Any:
        name = f"variant{index + 1}"
        own = {"variant": index, "is_sampled": setting.variants > 1, "has_rounds": setting.rounds > 0}
        attempt = ask(name, index, **own)
        with suppress(JobFailed):  # a failed round leaves the variant as it was
            for round_ in range(1, setting.rounds + 1):
                review = ask(f"{name}/critique{round_}", index, **own, stage="critique", attempt=attempt)
                attempt = ask(
                    f"{name}/revision{round_}", index, **own, stage="revision", attempt=attempt, review=review
                )
        return attempt

    attempts = together(partial(variant, index) for index in range(setting.variants))
    if unite:
        return unite(attempts)
    if len(attempts) > 1:
        with suppress(JobFailed):
            return ask("merge", 0, stage="merge", attempts=attempts)
    return attempts[0]
