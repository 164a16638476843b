"""Gives each unchecked sentence its state. A model judges, and code has a veto on figures, dates and quotations."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from research.checking.advice import facts_in
from research.checking.brief import statements_behind
from research.checking.cases import REQUEST, Case, Verdict
from research.checking.checkers import Checker, is_copy
from research.checking.conflicts import rival_of
from research.checking.figures import results_of, veto, veto_derived
from research.checking.samples import sample_veto
from research.drafts.draft import SUMMARY_ID, Section, Sentence, State
from research.drafts.grounds import UNFOUNDED, founded
from research.drafts.rows import statements
from research.evidence.facts import Fact, Quote, evidence_in
from research.evidence.index import FactIndex
from research.text.inline import plain
from research.text.messages import Message, code_of

VERBATIM = Message("verbatim", "The sentence keeps to the words of its quote.")
NOT_CONFIRMED = Message("not_confirmed", "Not confirmed: the check could not find this in the evidence.")
_LONGEST_LEAD_IN = 400


@dataclass
class Check:
    checker: Checker
    sections: list[Section]
    elsewhere: list[Section]  # the rest of the draft, on which an analysis may rest
    quotes: Mapping[str, Quote]
    found: list[Fact]  # among which a source may disagree
    given: list[Fact]  # what the request states
    request: str

    def cases(self, afresh: Collection[str] = ()) -> dict[str, Case]:
        """By sentence id."""
        cases = {}
        for section in self.sections:
            heading, lead_ins = section.title, section.lead_ins
            for block in section.blocks:
                heading = f"{section.title}: {block.sentences[0].text}" if block.kind == "heading" else heading
                for claim in filter(self._needs_judge, block.claims):
                    case = self._case(claim, heading, plain(lead_ins[claim.id])[-_LONGEST_LEAD_IN:])
                    cases[claim.id] = self.keyed(case, section).model_copy(update={"afresh": claim.id in afresh})
        return cases

    def keyed(self, case: Case, section: Section) -> Case:
        return case.keyed(self.checker.id, " ".join(claim.text for claim in section.claims))

    def settled(self, verdicts: Mapping[str, Verdict]) -> list[Section]:
        """`verdicts` is by sentence id. A sentence without one stays unchecked, unless code can tell."""
        own = (claim for section in self.sections for claim in section.claims if claim.state == State.UNCHECKED)
        ruled = {claim.id: self._ruled(claim, verdicts.get(claim.id)) for claim in own}
        claims = self._claims | ruled
        advice = (id_ for id_ in ruled if id_ in verdicts and verdicts[id_].kind == "advice")
        claims |= {id_: self._as_advice(claims[id_], claims, verdicts[id_]) for id_ in advice}
        while resting := [id_ for id_ in ruled if any(claims[p].state == State.ADVICE for p in claims[id_].premises)]:
            claims |= {id_: self._without_advice(claims[id_], claims, verdicts.get(id_)) for id_ in resting}
        sound = founded(claims.values())

        def final(claim: Sentence) -> Sentence:
            claim = claims[claim.id]
            if claim.id in ruled and claim.is_sound and (objection := self._too_few_rows(claim, claims)):
                return _failed(claim, objection)
            is_unfounded = claim.id in ruled and claim.state == State.ANALYSIS and claim.id not in sound
            return _failed(claim, UNFOUNDED) if is_unfounded else claim

        return [section.map_claims(final) for section in self.sections]

    def wording(self, claim: Sentence) -> str:
        return plain(self._rows.get(claim.id, claim.text))

    @cached_property
    def _claims(self) -> dict[str, Sentence]:
        return {claim.id: claim for section in [*self.elsewhere, *self.sections] for claim in section.claims}

    @cached_property
    def _in_summary(self) -> set[str]:
        return {claim.id for section in self.sections if section.id == SUMMARY_ID for claim in section.claims}

    @cached_property
    def _rows(self) -> dict[str, str]:
        return statements(block for section in [*self.sections, *self.elsewhere] for block in section.blocks)

    @cached_property
    def _rivals(self) -> dict[str, Fact]:
        own = [c for section in self.sections for c in section.claims if c.cites and c.state == State.UNCHECKED]
        index = FactIndex(self.found if own else [])
        return {c.id: rival for c in own if (rival := rival_of(self.wording(c), self._quotes_of(c), index))}

    def _quotes_of(self, claim: Sentence) -> list[Quote]:
        return [self.quotes[quote_id] for quote_id in claim.cites]

    def _too_few_rows(self, claim: Sentence, claims: Mapping[str, Sentence]) -> str:
        """A small model's summary answers the request without repeating its words."""
        grounds = [claim, *(claims[id_] for id_ in claim.premises)]
        answers = not self.checker.reads_in_context and claim.id in self._in_summary
        text = f"{self.wording(claim)} {self.request if answers else ''}"
        return sample_veto(text, (quote for ground in grounds for quote in self._quotes_of(ground)))

    def _is_copy(self, claim: Sentence) -> bool:
        return any(is_copy(self.wording(claim), quote) for quote in self._quotes_of(claim))

    def _needs_judge(self, claim: Sentence) -> bool:
        if claim.state != State.UNCHECKED:
            return False
        if self.checker.reads_in_context:
            return True
        return bool(claim.cites) and (claim.id in self._rivals or not self._is_copy(claim))

    def _case(self, claim: Sentence, heading: str, after: str) -> Case:
        rival = self._rivals.get(claim.id)
        return Case(
            claim=self.wording(claim),
            heading=heading,
            after=after,
            evidence=_shown(self._quotes_of(claim)),
            rival=_shown(rival.quotes) if rival else [],
            is_copy=self._is_copy(claim),
            note=veto(claim.text, self._evidence(claim)) if claim.cites else "",
        )

    def _evidence(self, claim: Sentence) -> list[str]:
        return [*evidence_in(self._quotes_of(claim)), self.request]

    def _ruled(self, claim: Sentence, verdict: Verdict | None) -> Sentence:
        if verdict is None:
            return self._by_code(claim)
        claim = replace(claim, reason=verdict.reason, leans=verdict.leans, premises=(), rivals=())
        if verdict.kind == "fails":
            return _failed(claim, verdict.reason or NOT_CONFIRMED)
        if verdict.kind == "advice":
            return replace(claim, state=State.ADVICE)
        if verdict.kind != "analysis" and claim.cites and not veto(claim.text, self._evidence(claim)):
            if verdict.kind == "disputed" and claim.id in self._rivals:
                return replace(claim, state=State.DISPUTED, rivals=self._rivals[claim.id].cites)
            return replace(claim, state=State.SUPPORTED)
        return self._as_analysis(claim, verdict)

    def _as_analysis(self, claim: Sentence, verdict: Verdict) -> Sentence:
        named = verdict.premises
        premises = [self._claims[id_] for id_ in dict.fromkeys(named) if id_ in self._claims and id_ != claim.id]
        if REQUEST in named:
            stated = statements_behind(claim.text, self.given) or ([] if claim.cites or premises else self.given)
            claim = replace(claim, cites=tuple(dict.fromkeys([*claim.cites, *(q for f in stated for q in f.cites)])))
        if objection := self._objection(claim, premises, verdict.working):
            return _failed(claim, objection)
        if REQUEST in named and not (claim.cites or premises):  # a request that only asks has no statement to cite
            return replace(claim, state=State.ADVICE)
        return replace(claim, state=State.ANALYSIS, premises=tuple(premise.id for premise in premises))

    def _as_advice(self, claim: Sentence, claims: Mapping[str, Sentence], verdict: Verdict) -> Sentence:
        """A figure that advice gives as a fact must stand in its quotes or elsewhere in the report."""
        if not (facts := facts_in(claim.text, is_cited=bool(claim.cites))):
            return claim
        grounds = [
            other for other in claims.values() if other.state in (State.SUPPORTED, State.ANALYSIS, State.DISPUTED)
        ]
        objection = self._objection(replace(claim, text=facts), grounds, verdict.working)
        return _failed(claim, objection) if objection and code_of(objection) != "words_not_stated" else claim

    def _without_advice(self, claim: Sentence, claims: Mapping[str, Sentence], verdict: Verdict | None) -> Sentence:
        """Advice asserts nothing, so what needs it for its grounds or its figures is the writer's judgement too."""
        premises = [claims[id_] for id_ in claim.premises if claims[id_].state != State.ADVICE]
        stands = (claim.cites or premises) and not self._objection(claim, premises, verdict.working if verdict else ())
        if claim.state == State.ANALYSIS and not stands:
            return replace(claim, state=State.ADVICE, premises=())
        return replace(claim, premises=tuple(premise.id for premise in premises))

    def _objection(self, claim: Sentence, premises: list[Sentence], working: Sequence[str] = ()) -> str:
        """Why its figures neither stand in its grounds nor can be worked out from them."""
        grounds = [*self._evidence(claim), *map(self.wording, premises)]
        objection = veto(claim.text, [*grounds, *results_of(working, grounds)])
        return (
            objection
            if objection and (code_of(objection) == "words_not_stated" or veto_derived(claim.text, grounds))
            else ""
        )

    def _by_code(self, claim: Sentence) -> Sentence:
        if not self.checker.reads_in_context and not claim.cites:
            return _failed(claim, UNFOUNDED)
        if not self.checker.reads_in_context and self._is_copy(claim):
            return replace(claim, state=State.SUPPORTED, reason=VERBATIM)
        premises = [self._claims[id_] for id_ in claim.premises if id_ in self._claims]
        objection = self._objection(claim, premises) if claim.cites else ""
        return _failed(claim, objection) if objection else replace(claim, premises=tuple(p.id for p in premises))


def _shown(quotes: list[Quote]) -> list[str]:
    return [f"({quote.setting}) {quote.in_context}" for quote in quotes]


def _failed(claim: Sentence, reason: str) -> Sentence:
    return replace(claim, state=State.DOUBTFUL if claim.cites else State.UNVERIFIED, reason=reason, premises=())
