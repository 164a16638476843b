"""A pass that another version of the method began drops its open jobs, and goes on from its rows."""

from research.engine.status import save_progress
from research.method import current_version
from research.models import Pass


def take_over(research_pass: Pass) -> None:
    """The caller holds the query's lock."""
    progress = research_pass.progress
    answers = research_pass.query.qa_pairs.filter(created__gte=research_pass.created)
    progress.asked = answers.count()
    progress.ending = "" if progress.ending == "cap" else progress.ending
    progress.rereading = research_pass.kind == Pass.Kind.REFRESH
    for answer in answers.filter(revisions=None).exclude(facts=[]) if research_pass.options.denoise else ():
        progress.unrevised.setdefault(answer.section_id, []).append(answer.number)
    research_pass.jobs.filter(finished=None).delete()
    research_pass.method = current_version()
    research_pass.save(update_fields=["method"])
    save_progress(research_pass)
