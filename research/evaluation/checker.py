"""Measures the evidence check, code and judge together, on labelled claims."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from typing import Annotated, Any, Literal

from django.conf import settings
from django.utils import timezone
from pydantic import BaseModel, BeforeValidator, ConfigDict

from research.checking.cases import Case
from research.checking.checkers import ENTAILMENT, READER
from research.checking.figures import veto
from research.engine.calling import ConfiguredModel
from research.engine.endpoints import configured_endpoints
from research.evaluation.ledger import Ledger, key_of
from research.method.judging import judge
from research.method.ports import BadReply, Brief
from research.method.step import Step, step_named
from research.sources.index import Document, rank
from research.text.words import estimate_tokens

OVERLAP_THRESHOLD = 0.62
_EVIDENCE_TOKENS = 1200
_TRIES = 3

Label = Literal["supported", "unsupported"]


class Claim(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    claim: str
    evidence: list[str]
    label: Annotated[Label, BeforeValidator(lambda label: label and str(label).lower())]


def sample(claims: list[Claim], limit: int | None, skip: int = 0) -> list[Claim]:
    """The same sample every time, and a fair one even of a file that is sorted by label."""
    chosen = sorted(range(len(claims)), key=lambda index: sha256(claims[index].id.encode()).digest())[skip:][:limit]
    return [claims[index] for index in sorted(chosen)]


def evaluate_checker(
    claims: list[Claim], *, use_model: bool, at_once: int, batch: int, tick: Callable[[int], None]
) -> dict[str, Any]:
    endpoints = configured_endpoints()
    name = endpoints.fast.model if endpoints else settings.REDRAFT_ENTAILMENT_MODEL
    step = step_named((READER if endpoints else ENTAILMENT).id)
    size = batch if endpoints else 1
    store = Ledger(f"checker-{key_of(endpoints and endpoints.fast.base_url, name, step.system, step.prompt, size)}")
    reasons = [veto(claim.claim, claim.evidence) for claim in claims]
    verdicts = [_verdict(not reason, reason or "Code found nothing to veto.", "code") for reason in reasons]
    left = [place for place, reason in enumerate(reasons) if use_model and not reason]
    tick(len(claims) - len(left))

    def check(places: list[int]) -> None:
        rulings = _ask_judge(ConfiguredModel(endpoints), step, [claims[place] for place in places], store)
        for place, ruling in zip(places, rulings, strict=True):
            verdicts[place] = ruling
        tick(len(places))

    pool = ThreadPoolExecutor(at_once if endpoints else 1)
    try:
        list(pool.map(check, (left[start : start + size] for start in range(0, len(left), size))))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    items = [{"id": claim.id, "label": claim.label} | verdict for claim, verdict in zip(claims, verdicts, strict=True)]
    labels = [claim.label for claim in claims]
    return {
        "model": name if use_model else None,
        "claims": len(claims),
        "macro_f1": macro_f1(labels, [item["verdict"] for item in items]),
        "accuracy": round(sum(item["verdict"] == item["label"] for item in items) / len(items), 4),
        "supported_passed": _passed(items, "supported"),
        "unsupported_passed": _passed(items, "unsupported"),
        "word_overlap_macro_f1": macro_f1(labels, [_by_word_overlap(claim) for claim in claims]),
        "unanswered": sum(item["by"] == "nobody" for item in items),
        "items": items,
    }


def macro_f1(labels: Sequence[str], verdicts: Sequence[str]) -> float:
    pairs = list(zip(labels, verdicts, strict=True))
    scores = [
        2 * pairs.count((kind, kind)) / (labels.count(kind) + verdicts.count(kind)) for kind in {*labels, *verdicts}
    ]
    return round(sum(scores) / len(scores), 4)


def _passed(items: list[dict[str, Any]], label: Label) -> str:
    verdicts = [item["verdict"] for item in items if item["label"] == label]
    return f"{verdicts.count('supported')} of {len(verdicts)}"


def _label(holds: bool) -> Label:
    return "supported" if holds else "unsupported"


def _by_word_overlap(claim: Claim) -> Label:
    words, known = (set(re.findall(r"\w+", text.lower())) for text in (claim.claim, " ".join(claim.evidence)))
    return _label(len(words & known) >= OVERLAP_THRESHOLD * len(words))


def _verdict(holds: bool, reason: str, by: str) -> dict[str, Any]:
    return {"verdict": _label(holds), "reason": reason, "by": by}


def _ask_judge(model: ConfiguredModel, step: Step, claims: list[Claim], store: Ledger) -> list[dict[str, Any]]:
    """As in a run, it asks again for skipped claims, and one that is never ruled on does not count as supported."""
    cases = [
        Case(claim=claim.claim, evidence=[f"«{text}»" for text in _within_reach(claim)]).keyed(step.name, "")
        for claim in claims
    ]
    brief = Brief("", f"{timezone.localdate():%d %B %Y}", "en")
    left, ruled = {case.key: case.model_dump() for case in cases}, dict[str, dict[str, Any]]()
    reason, failures = "The judge gave no ruling.", 0
    while left and failures < _TRIES:  # a small window takes a batch in several calls, which is no failure
        try:
            answered = judge(model, brief, step, {"cases": list(left.values()), "text": []}, store)
        except BadReply as error:
            answered, reason = {}, str(error)
        failures += not answered
        for key, verdict in answered.items():
            ruled[key] = _verdict(verdict["kind"] != "fails", verdict["reason"], "model")
            del left[key]
    return [ruled.get(case.key, _verdict(False, reason, "nobody")) for case in cases]


def _within_reach(claim: Claim) -> list[str]:
    """A run's judge sees quotes, not whole pages, so long evidence is cut to its best passages by a run's ranking."""
    if estimate_tokens(" ".join(claim.evidence)) <= _EVIDENCE_TOKENS:
        return claim.evidence
    best = rank(claim.claim, [Document(index, "", text) for index, text in enumerate(claim.evidence)], 4)
    return [claim.evidence[hit.document_id][hit.start : hit.end] for hit in sorted(best)]
