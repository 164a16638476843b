"""Puts cases to a judge in batches, and never asks twice for a verdict that is on record."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import ceil

from research.checking.cases import REQUEST, Case, Verdict
from research.checking.checkers import Checker
from research.method.jobs import Inputs, JobFailed, Jobs, together
from research.method.perform import perform
from research.method.ports import Brief, Model, VerdictStore
from research.method.step import Step

_ROUNDS = 3
_WORDS_A_RULING = 40


def ask(
    jobs: Jobs, key: str, checker: Checker, cases: list[Case], text: Callable[[], list[Inputs]], size: int
) -> dict[str, Verdict]:
    """Verdicts by key. It asks again for the cases that the judge skipped."""

    def inputs(batch: list[Case]) -> Inputs:
        return {"cases": [case.model_dump() for case in batch], "text": text()}

    verdicts: dict[str, Verdict] = {}
    with suppress(JobFailed):
        for round_ in range(1, _ROUNDS + 1):
            left = list({case.key: case for case in cases if case.key not in verdicts}.values())
            even = ceil(len(left) / ceil(len(left) / size)) if left else 1
            batches = [left[start : start + even] for start in range(0, len(left), even)]
            for answered in together(
                partial(jobs.result, f"{key}/check{round_}.{index}", checker.id, partial(inputs, batch))
                for index, batch in enumerate(batches, 1)
            ):
                verdicts |= {case: Verdict.model_validate(verdict) for case, verdict in answered.items()}
    return verdicts


def judge(model: Model, brief: Brief, step: Step, inputs: Inputs, store: VerdictStore) -> dict[str, Inputs]:
    """Performs one batch. A verdict on record does not count once a sentence that it rested on has gone."""
    assert step.verdict
    known = store.recall([case["key"] for case in inputs["cases"] if not case["afresh"]])
    present = {REQUEST, *(sentence["id"] for sentence in inputs["text"])}
    known = {key: verdict for key, verdict in known.items() if present.issuperset(verdict.get("premises", ()))}
    for case in inputs["cases"]:
        if step.rule and case["key"] not in known and (ruled := step.rule(Case(**case), model.entails, brief.language)):
            known[case["key"]] = ruled.model_dump()
            store.keep({case["key"]: known[case["key"]]})
    fresh = [case for case in inputs["cases"] if case["key"] not in known]
    if not fresh:
        return known
    inputs = inputs | {"cases": fresh, "limit": len(fresh), "words": _WORDS_A_RULING * len(fresh)}
    rulings = (ruling for ruling in perform(model, brief, step, inputs)["rulings"] if 1 <= ruling["case"] <= len(fresh))
    verdicts = {fresh[ruling["case"] - 1]["key"]: step.verdict(ruling, inputs).model_dump() for ruling in rulings}
    store.keep(verdicts)
    return known | verdicts
