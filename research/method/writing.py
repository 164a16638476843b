"""Asks the model for a turn's text. If it fails, the last good draft stands."""

from dataclasses import dataclass, field

from research.checking.figures import veto
from research.drafts.draft import Section, State
from research.drafts.markers import lift_markers
from research.method import citing, guesses
from research.method.evolution import evolve
from research.method.jobs import Inputs, JobFailed, Jobs
from research.method.kinds import kind_of
from research.method.names import unknown_names
from research.method.prose import one_line, read_sections
from research.method.state import Rewrite, Run
from research.text.quotes import source_of
from research.text.sentences import sentence_spans
from research.text.words import count_words

_LINKING_WORDS = 10
_WORTH_A_LEAD = 3  # of fewer facts, a summing-up is only a repeat
_LEAD_SOURCES = 2  # a small model blends more into something that none of them says


@dataclass
class Written:
    sections: list[Section]  # with markers' labels in place of citations, unless left as they were
    open_questions: list[str] = field(default_factory=list)
    answer: str | None = None


def write(run: Run, jobs: Jobs, turn: Rewrite) -> Written:
    try:
        if turn.kind == "check":
            return Written(turn.base)
        if turn.kind == "summary":
            return _summary(run, jobs, turn)
        if run.options.holds_wording and (turn.kind == "revise" or _needs_no_lead(turn)):
            return Written([citing.of_facts(turn.base[0], turn.citables)])
        if turn.kind == "revise":
            text = jobs.result(f"{turn.key}/write", "revise", lambda: _inputs(run, turn))
        else:
            text = evolve(jobs, f"{turn.key}/report", "report", run.options.report, lambda _: _inputs(run, turn))
        return Written(read_sections(text, turn.base))
    except JobFailed as error:
        run.progress.note_troubles([str(error)])
        return Written([citing.of_facts(turn.base[0], turn.citables)] if _is_bare(turn) else turn.base)


def _summary(run: Run, jobs: Jobs, turn: Rewrite) -> Written:
    words = min(220, max(30, run.options.words // 12))
    known = [run.request, *(citable.text for citable in turn.citables)]
    # Shown here, a guess that names what no source did finds its way into the summary; with a small model, any does.
    guessed = [] if run.options.holds_wording else run.progress.dropped
    dropped = [claim for claim in guessed if not unknown_names(claim, " ".join(known))][:6]
    inputs = {"facts": _numbered(turn), "dropped": dropped, "words": words + 100, "length": words}
    if run.options.short:
        if run.options.holds_wording and run.unmentioned:  # a small model would answer from other people's facts
            return Written(turn.base)
        inputs["from_memory"] = not run.options.questions
        reply = evolve(jobs, f"{turn.key}/report", "short", run.options.report, lambda _: inputs)
        answer = one_line(reply["answer"] or "") if reply["found"] else ""
        return Written(read_sections(reply["reasoning"], turn.base), answer=answer) if answer else Written(turn.base)
    reply = jobs.result(f"{turn.key}/write", "summary", lambda: inputs)
    lines = (line[start:end] for line in map(one_line, reply["open"]) for start, end in sentence_spans(line))
    asked = (line for line in lines if line.endswith(("?", "？", "か。")))
    if run.options.holds_wording and kind_of(run.request) != "decision":
        reply = reply | {"caveat": ""}  # with nothing to weigh, a small model makes one up
    opening = " ".join([_weighed(reply), reply["reasons"], reply["caveat"]])
    return Written(read_sections(opening, turn.base), [line for line in asked if not veto(line, known)])


def _weighed(reply: Inputs) -> str:
    """An answer that rests on several findings rests on those of its reasons and its caveat too."""
    answer, own = lift_markers(reply["answer"])
    _, others = lift_markers(f"{reply['reasons']} {reply['caveat']}")
    if len({label for marker in own for label in marker.labels}) == 1 and not reply["caveat"]:
        return str(reply["answer"])
    labels = ", ".join(dict.fromkeys(label for marker in [*own, *others] for label in marker.labels))
    return f"{answer} [from {labels}]" if labels else answer


def _inputs(run: Run, turn: Rewrite) -> Inputs:
    sections = []
    for section in turn.base:
        item = run.item(section.id)
        text = citing.with_markers(_shown(run, turn, section), turn.citables)
        sections.append({"id": section.id, "title": section.title, "goal": item.goal if item else "", "text": text})
    doubtful = [c for section in turn.base for c in section.claims if c.state == State.DOUBTFUL]
    facts = [fact for fact in _numbered(turn) if not fact["standing"]]
    words = sum(item.words if (item := run.item(section.id)) else 100 for section in turn.base)
    if not run.options.whole_draft:  # asked for more words than it has material for, a writer pads with guesses
        words = min(words, sum(count_words(part["text"]) for part in [*sections, *facts]) + _LINKING_WORDS)
    return {
        "outline": [item.title for item in run.plan],
        "sections": sections,
        "from_memory": not run.options.questions,
        "facts": facts,
        "doubts": [{"text": c.text, "reason": c.reason} for c in doubtful] if turn.kind == "revise" else [],
        "words": words,
        "statements": _statements(turn) if run.options.holds_wording else [],
    }


def _needs_no_lead(turn: Rewrite) -> bool:
    sources = {source_of(quote) for citable in turn.citables if citable.was_found for quote in citable.cites}
    return 0 < len(_statements(turn)) < _WORTH_A_LEAD or len(sources) > _LEAD_SOURCES


def _statements(turn: Rewrite) -> list[str]:
    return [citable.text for citable in turn.citables if citable.was_found]


def _shown(run: Run, turn: Rewrite, section: Section) -> Section:
    hidden = set(guesses.unrelated(run, turn, section))
    if turn.kind == "polish" and run.options.enforce:
        hidden = {claim.id for claim in section.claims if claim.is_noise and not claim.author}
    return section.map_claims(lambda claim: None if claim.id in hidden else claim)


def _numbered(turn: Rewrite) -> list[Inputs]:
    return [
        {"number": number, "text": citable.text, "question": citable.question, "standing": bool(citable.sentence_id)}
        for number, citable in enumerate(turn.citables, 1)
    ]


def _is_bare(turn: Rewrite) -> bool:
    """With no writer left, a section that rests on nothing yet should at least state what was found for it."""
    return turn.kind == "polish" and len(turn.base) == 1 and not any(claim.cites for claim in turn.base[0].claims)
