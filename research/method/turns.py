"""Opens and closes a writer's turn, and chooses what it may cite."""

from collections.abc import Iterator, Sequence
from itertools import islice

from research.drafts.draft import SUMMARY_ID, Section, Sentence, State
from research.drafts.rows import statements
from research.evidence.facts import Fact, Finding
from research.evidence.index import of_the_same_origins
from research.method import citing
from research.method.answers import is_known
from research.method.state import Citable, Rewrite, RewriteKind, Run
from research.text.words import overlap

_SPARE_FACTS = 12
_FROM_THE_BRIEF = 4
_SUMMARISED = 60
_SAID = 0.6


def open_turn(
    run: Run, kind: RewriteKind, base: list[Section], findings: Sequence[int] = (), rechecks: Sequence[str] = ()
) -> None:
    run.progress.turns += 1
    turn = Rewrite(
        key=f"{kind}{run.progress.turns}", kind=kind, base=base, findings=list(findings), rechecks=list(rechecks)
    )
    turn.known = len(run.findings)
    if kind == "summary":
        turn.citables = _for_the_summary(run)
    elif kind != "check":
        turn.citables = [*citing.standing(base), *_new_facts(run, turn)]
    run.progress.rewrites.append(turn)


def close_turn(run: Run, turn: Rewrite) -> None:
    progress = run.progress
    progress.unapplied = [number for number in progress.unapplied if number not in turn.findings]
    progress.rechecks = [sentence_id for sentence_id in progress.rechecks if sentence_id not in turn.rechecks]
    if turn.kind == "polish":
        progress.polished += [section.id for section in turn.base]


def _for_the_summary(run: Run) -> list[Citable]:
    body = [section for section in run.draft.sections if section.id != SUMMARY_ID]
    each = max(1, _SUMMARISED // max(1, len(body)))
    sentences = [citable for section in body for citable in citing.standing([section])[:each]]
    if not run.options.short:
        return sentences
    # An exact answer may need a hop that the draft's prose left out.
    said = {quote for citable in sentences for quote in citable.cites}
    return sentences + [Citable(text=f.text, cites=f.cites) for f in run.facts if not said.issuperset(f.cites)]


def _new_facts(run: Run, turn: Rewrite) -> list[Citable]:
    claims = [claim for section in turn.base for claim in section.claims]
    topic = " ".join(claim.text for claim in claims)
    given = [] if run.progress.minimal else sorted(run.sound(run.given), key=lambda fact: -overlap(fact.text, topic))
    if run.options.whole_draft:
        found = [(finding, fact) for finding in reversed(run.findings) for fact in run.usable(finding)]
    else:
        found = _wanted(run, turn, claims)
    return [
        *(Citable(text=fact.text, cites=fact.cites, question=finding.question) for finding, fact in found),
        *(Citable(text=fact.text, cites=fact.cites) for fact in given[:_FROM_THE_BRIEF]),
    ]


def _wanted(run: Run, turn: Rewrite, claims: list[Sentence]) -> list[tuple[Finding, Fact]]:
    """This turn's answers, the facts behind doubtful sentences, and at the end what the section has not used."""
    doubted = {quote for claim in claims if claim.state == State.DOUBTFUL for quote in claim.cites}
    wanted, spare = [], []
    for finding in reversed([finding for finding in run.findings if finding.section_id == turn.base[0].id]):
        for fact in run.usable(finding):
            if finding.number in turn.findings or (doubted & set(fact.cites) and not run.progress.minimal):
                wanted.append((finding, fact))
            elif turn.kind == "polish":
                spare.append((finding, fact))
    return [*_unsaid(run, wanted), *islice(_unsaid(run, spare), _SPARE_FACTS)]


def _unsaid(run: Run, found: list[tuple[Finding, Fact]]) -> Iterator[tuple[Finding, Fact]]:
    """The facts that the draft lacks. One that was found twice belongs to its first finder."""
    rows = statements(run.draft.blocks)
    said = [(claim.cites, rows.get(claim.id, claim.text)) for claim in run.draft.claims if claim.is_grounded]
    for finding, fact in found:
        cites = set(fact.cites)
        if not any(overlap(fact.text, text) > _SAID for quotes, text in said if cites.intersection(quotes)):
            earlier = [other for each in run.findings[: finding.number - 1] for other in run.usable(each)]
            if not is_known(fact, of_the_same_origins([fact], earlier)):
                yield finding, fact
