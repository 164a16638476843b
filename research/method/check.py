"""Gives each new or changed sentence its state: code vetoes what it can, and a model judges the rest."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from typing import Any

from research.checking.figures import figures, veto, veto_derived
from research.drafts.draft import Section, Sentence, State
from research.drafts.grounds import unfounded
from research.drafts.rows import statements
from research.evidence.facts import Fact, Quote, evidence_in
from research.evidence.index import FactIndex
from research.method.jobs import Inputs, JobFailed, Jobs, together
from research.method.names import unknown_names
from research.method.wording import as_stated, attributed
from research.text.inline import plain
from research.text.messages import Message
from research.text.words import overlap

VERBATIM = Message("verbatim", "The sentence keeps to the words of its quote.")
_ROUNDS = 3
_RIVAL = 0.5
_SAME_LANGUAGE = 0.4

Verdicts = dict[str, dict[str, Any]]


def case(claim: str, evidence: list[str], kind: str = "quote") -> Inputs:
    """One question for the judge. Its key, made of the texts alone, lets a verdict outlive revisions."""
    key = sha256(repr((kind, claim, evidence)).encode()).hexdigest()[:32]
    return {"key": key, "claim": claim, "evidence": evidence, "kind": kind, "strangers": _strangers(claim, evidence)}


def _strangers(claim: str, evidence: list[str]) -> list[str]:
    text = " ".join(evidence)
    return unknown_names(claim, text)[:4] if overlap(claim, text) >= _SAME_LANGUAGE else []


class Check:
    def __init__(self, sections: list[Section], elsewhere: list[Section], quotes: dict[str, Quote]) -> None:
        self.sections = sections
        self.quotes = quotes
        self.claims = {claim.id: claim for section in [*elsewhere, *sections] for claim in section.claims}
        self.rows = statements(block for section in [*sections, *elsewhere] for block in section.blocks)

    def run(self, jobs: Jobs, key: str, facts: list[Fact], afresh: list[str], batch: int) -> list[Section]:
        """Settles the sentences that are `unchecked`, and looks among `facts` for sources that disagree."""
        own = [self._by_code(claim) for section in self.sections for claim in section.claims]
        cases: dict[str, Inputs] = {
            c.id: self._case(c) | {"afresh": c.id in afresh} for c in own if c.state == State.UNCHECKED
        }
        index = FactIndex(facts)
        rivals = {claim.id: rival for claim in own if (rival := self._rival(claim, index))}
        conflicts = {
            id_: case(self._wording(self.claims[id_]), self._shown(r.cites), "rival") for id_, r in rivals.items()
        }
        verdicts: Verdicts = {}
        for answered in together(
            partial(_judge, jobs, f"{key}/{task}", task, list(asked.values()), batch)
            for task, asked in (("check", cases), ("conflict", conflicts))
        ):
            verdicts |= answered
        for claim in own:
            if claim.id in cases and (verdict := verdicts.get(cases[claim.id]["key"])):
                claim = _judged(claim, verdict)
            if claim.id in rivals and claim.is_grounded:
                conflict = verdicts.get(conflicts[claim.id]["key"])
                if conflict and conflict["holds"]:
                    claim = replace(
                        claim, state=State.DISPUTED, rivals=rivals[claim.id].cites, reason=conflict["reason"]
                    )
            self.claims[claim.id] = claim
        return [section.map_claims(self._final) for section in self.sections]

    def _wording(self, claim: Sentence) -> str:
        return plain(self.rows.get(claim.id, claim.text))

    def _by_code(self, claim: Sentence) -> Sentence:
        if claim.state != State.UNCHECKED:
            return claim
        if claim.premises:
            reason = veto_derived(claim.text, self._premise_texts(claim))
            return _judged(claim, {"holds": False, "reason": reason}) if reason else claim
        quotes = [self.quotes[quote_id] for quote_id in claim.cites]
        if reason := veto(claim.text, evidence_in(quotes)):
            return replace(claim, state=State.DOUBTFUL, reason=reason)
        if any(_is_verbatim(self.rows.get(claim.id, claim.text), quote) for quote in quotes):
            return replace(claim, state=State.SUPPORTED, reason=VERBATIM)
        return claim

    def _premise_texts(self, claim: Sentence) -> list[str]:
        return [self._wording(self.claims[premise]) for premise in claim.premises if premise in self.claims]

    def _shown(self, quote_ids: tuple[str, ...]) -> list[str]:
        by_source: dict[str, list[str]] = {}
        for quote in (self.quotes[quote_id] for quote_id in quote_ids):
            by_source.setdefault(quote.setting, []).append(quote.text)
        return [f"({setting}) {' … '.join(texts)}" for setting, texts in by_source.items()]

    def _case(self, claim: Sentence) -> Inputs:
        if claim.premises:
            return case(self._wording(claim), self._premise_texts(claim), "inference")
        return case(self._wording(claim), self._shown(claim.cites))

    def _rival(self, claim: Sentence, facts: FactIndex) -> Fact | None:
        """The fact from an independent source that is closest to the sentence without giving its figures."""
        if claim.premises or claim.state not in (State.UNCHECKED, State.SUPPORTED):
            return None
        origins = {self.quotes[quote_id].origin for quote_id in claim.cites}
        for fact in facts.alike(claim.text, _RIVAL):
            own_figures = figures(claim.text)
            confirms = fact.text == claim.text or (own_figures and own_figures <= figures(fact.text))
            if not confirms and not origins & {quote.origin for quote in fact.quotes}:
                return fact
        return None

    def _final(self, claim: Sentence) -> Sentence:
        claim = self.claims[claim.id]
        sound = all(premise in self.claims and self.claims[premise].is_grounded for premise in claim.premises)
        return claim if sound or claim.state != State.ANALYSIS else unfounded(claim)


def _is_verbatim(text: str, quote: Quote) -> bool:
    return text in (as_stated(quote), attributed(quote)) or plain(text).split() == quote.text.split()


def _judged(claim: Sentence, verdict: dict[str, Any]) -> Sentence:
    if verdict["holds"]:
        return replace(claim, state=State.ANALYSIS if claim.premises else State.SUPPORTED, reason=verdict["reason"])
    if claim.cites:
        return replace(claim, state=State.DOUBTFUL, reason=verdict["reason"])
    return unfounded(claim, verdict["reason"])


def _judge(jobs: Jobs, key: str, task: str, cases: list[Inputs], size: int) -> Verdicts:
    """Asks in batches, and again for the cases that the judge skipped."""
    verdicts: Verdicts = {}
    with suppress(JobFailed):
        for round_ in range(1, _ROUNDS + 1):
            left = list({asked["key"]: asked for asked in cases if asked["key"] not in verdicts}.values())
            batches = [{"cases": left[start : start + size]} for start in range(0, len(left), size)]
            for answered in together(
                partial(jobs.result, f"{key}{round_}.{index}", task, batch.copy)
                for index, batch in enumerate(batches, 1)
            ):
                verdicts |= answered
    return verdicts
