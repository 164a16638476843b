"""Which of a run's pages are papers, and their records."""

from research.evidence.papers import Paper
from research.models import Query
from research.sources.web.papers import bare_record
from research.tools import webcache


def papers_at(query: Query, urls: list[str]) -> dict[str, Paper]:
    """From the search that listed each; or else from a catalogue that the run may ask."""
    listed = query.leads.filter(url__in=urls).exclude(paper_data=None).values_list("url", "paper_data")
    papers = {url: Paper.model_validate(data) for url, data in listed}
    if query.use_web and (others := [url for url in urls if url not in papers and query.scope.permits(url)]):
        papers |= webcache.look_up_papers(others, query.scope)
    return {url: paper for url in urls if (paper := papers.get(url) or bare_record(url))}
