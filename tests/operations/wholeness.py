"""What must hold of a finished run, whatever it went through."""

from collections import Counter

from research.models import Job, Query
from research.reports.as_json import run_as_json


def flaws_of(query):
    run, research_pass = run_as_json(query), query.current_pass
    kinds = Counter(revision["kind"] for revision in run["revisions"])
    applied = Counter(query.revisions.filter(kind="revise").values_list("qa_pairs", flat=True))
    jobs = research_pass.jobs.all()
    checks = {
        f"it ended as {run['status']}: {run['error']}": run["status"] == "complete",
        "its revisions have gaps": [row["number"] for row in run["revisions"]] == list(range(1, kinds.total() + 1)),
        "it has not one plan, one draft and one report": query.plans.count() == kinds["draft"] == kinds["report"] == 1,
        "the report is not its latest revision": query.report_id == query.latest_id,
        "questions are lost or doubled": len(run["qa_pairs"]) == research_pass.options.questions,
        "an answer was applied twice": max(applied.values(), default=1) == 1,
        "an answer was never applied": not research_pass.progress.unrevised and bool(applied),
        "a job is not done": all(job.state == Job.State.DONE for job in jobs),
        "its tokens are not its jobs'": research_pass.tokens
        == sum(job.input_tokens + job.output_tokens for job in jobs),
        "it cites nothing": any(sentence["citations"] for sentence in run["sentences"]),
    }
    return [flaw for flaw, holds in checks.items() if not holds]


def flaws_of_all():
    return {str(query.pk): flaws for query in Query.objects.all() if (flaws := flaws_of(query))}
