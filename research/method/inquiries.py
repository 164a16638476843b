"""The questions in flight: which section gets the next, and what its answer sets going."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from research.evidence.facts import Answer, Fact, Finding
from research.evidence.index import unknown
from research.method import budget
from research.method.exit_rule import BARREN_LIMIT, is_barren
from research.method.jobs import JobFailed
from research.method.state import Inquiry, PlanItem, Run, RunFailed

_AT_ONCE_A_SECTION = 2


def has_room(run: Run) -> bool:
    progress = run.progress
    # One at a time, each question sees the draft as the last answer left it. Otherwise revisions hold up nothing.
    in_flight = _places_taken(progress.inquiries, run.options.at_once)
    in_flight += run.options.at_once == 1 and bool(progress.unrevised)
    if in_flight >= run.options.at_once or is_barren(run) or not (progress.agenda or _open_to_questions(run)):
        return False
    return not progress.asked or budget.affords(run, len(progress.inquiries) + len(progress.unrevised) + 1)


def begin(run: Run) -> None:
    progress = run.progress
    inquiry = progress.agenda.pop(0) if progress.agenda else Inquiry(section_id=_neediest(run).id)
    progress.asked += 1
    inquiry.key = progress.new_key("q")
    progress.inquiries.append(inquiry)


def begin_from_the_plan(run: Run) -> None:
    """A section's first question need not wait for the draft, if there is a later one for the draft to steer."""
    sections = len(run.researched)
    if run.options.at_once > 1 and run.questions >= 2 * sections and budget.has_plenty(run):
        while run.progress.asked < sections and not run.progress.ending and has_room(run):
            begin(run)


def note_covered(run: Run, inquiry: Inquiry) -> None:
    run.progress.inquiries.remove(inquiry)
    run.progress.asked -= 1
    run.progress.covered.append(inquiry.section_id)


def record(run: Run, inquiry: Inquiry, answer: Answer) -> None:
    progress = run.progress
    progress.inquiries.remove(inquiry)
    is_refresh = progress.minimal and not run.order
    facts = answer.facts if is_refresh else unknown(answer.facts, run.facts)  # a refresh has sifted its own
    progress.barren = 0 if facts else progress.barren + 1
    if not run.order:  # an answer leaves no gap in the report
        progress.unresearched += inquiry.is_hampered and not facts
    if not inquiry.question or (is_refresh and not facts):  # to find no news leaves no question open
        return
    finding = Finding(
        number=len(run.findings) + 1,
        section_id=inquiry.section_id,
        question=f"What now stands in place of: {inquiry.question}" if inquiry.mends else inquiry.question,
        search=_search_of_everything(run, inquiry),
        facts=facts,
        leads=answer.leads,
    )
    run.findings.append(finding)
    for section_id in _borne_on(run, finding, facts) if run.options.denoise else ():
        progress.unrevised.setdefault(section_id, []).append(finding.number)


@contextmanager
def surviving_failure(run: Run, inquiry: Inquiry) -> Iterator[None]:
    """A question that fails has found nothing. Only a run with no evidence and no hope of any fails with it."""
    try:
        yield
    except JobFailed as error:
        is_last_hope = run.progress.barren + 1 >= min(BARREN_LIMIT, run.questions)
        if inquiry.is_hampered:  # another's searches may have got through before a provider blocked
            is_last_hope &= not any(other.question for other in run.progress.inquiries if other is not inquiry)
        if not run.facts and is_last_hope and not run.progress.is_stopped:
            raise RunFailed(str(error)) from error
        run.progress.note_troubles([str(error)])
        record(run, inquiry, Answer())


def _places_taken(inquiries: list[Inquiry], places: int) -> int:
    """One that has given its leads and reads on makes room for the next. Only some may, so that later questions still
    see whole answers."""
    return len(inquiries) - min(places // 2, sum(bool(inquiry.leads) for inquiry in inquiries))


def _search_of_everything(run: Run, inquiry: Inquiry) -> str:
    """A refresh repeats it, on the web too, so it is never one that was kept to a document."""
    unbound = (each.text for each in inquiry.lookups if each.tool == "search" and not each.source.strip())
    return next(unbound, run.request if inquiry.lookups else inquiry.question)


def _borne_on(run: Run, finding: Finding, facts: list[Fact]) -> list[str]:
    """A concluding section waits for the report, unless the question was its own."""
    homes = {finding.home_of(fact) for fact in facts}
    return [item.id for item in run.plan if item.id in homes and (not item.concludes or item.id == finding.section_id)]


def _open_to_questions(run: Run) -> list[PlanItem]:
    """Two questions that are written at once for one section would be the same, and many would follow no lead."""

    def is_open(item: PlanItem) -> bool:
        own = [inquiry for inquiry in run.progress.inquiries if inquiry.section_id == item.id]
        return _places_taken(own, _AT_ONCE_A_SECTION) < _AT_ONCE_A_SECTION and all(each.question for each in own)

    return list(filter(is_open, run.uncovered))


def _neediest(run: Run) -> PlanItem:
    """Every section gets a question first. Then length and noise attract questions, less so the more it has had."""
    busy = Counter(inquiry.section_id for inquiry in run.progress.inquiries)
    asked = busy + Counter(finding.section_id for finding in run.findings)

    def rank(item: PlanItem) -> tuple[bool, int, float]:
        section = run.draft.section(item.id)
        claims = section.claims if section else []
        noise = sum(claim.is_noise for claim in claims) / len(claims) if claims else 1
        return asked[item.id] > 0, busy[item.id], asked[item.id] / (max(1, item.words) * (1 + 2 * noise))

    return min(_open_to_questions(run), key=rank)
