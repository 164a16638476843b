"""Why a row changed: the revisions that did it, and the questions, quotes or people behind them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from research.diff import Row
from research.drafts.draft import Draft, Sentence
from research.models import DraftRevision, Instruction, Query
from research.reports.citations import Citations
from research.web.live.evidence import Excerpt, excerpts


@dataclass(frozen=True)
class Cause:
    revision: DraftRevision
    questions: list[str]
    excerpts: list[Excerpt]  # one for each source that the row gained
    losses: list[str]  # the reasons for which supported sentences left
    instruction: Instruction | None


class Causes:
    def __init__(self, query: Query, revisions: Sequence[DraftRevision], citations: Citations) -> None:
        """`revisions` runs from the earlier side to the later one, with all between."""
        self.citations = citations
        self.instructions = list(query.instructions.filter(created__gt=revisions[0].created).select_related("author"))
        self.worded: dict[str, DraftRevision] = {}
        self.placed: dict[str, DraftRevision] = {}
        for before, after in pairwise(revisions):
            self.worded |= dict.fromkeys(_differing(_wordings(before.draft), _wordings(after.draft)), after)
            self.placed |= dict.fromkeys(_displaced(before.draft, after.draft), after)

    def of(self, *ends: Row) -> list[Cause]:
        """The latest first. A move or a rewrite is explained from both of its rows."""
        old = {s.sentence.id: s.sentence for row in ends for block in row.old for s in block.sentences}
        new = {s.sentence.id: s.sentence for row in ends for block in row.new for s in block.sentences}
        blamed = {name: self.worded[name] for name in (*new, *old) if name in self.worded}
        blamed = {name: revision for name, revision in blamed.items() if _said(old.get(name)) != _said(new.get(name))}
        if not blamed or len(ends) > 1 or ends[0].reshaped:
            blamed = {name: self.placed[name] for name in (*new, *old) if name in self.placed} | blamed
        causes = []
        for revision in sorted(set(blamed.values()), key=lambda revision: -revision.number):
            ids = [name for name in blamed if blamed[name] == revision]
            had = {quote for name in ids if name in old for quote in old[name].cites}
            gained = [quote for name in ids if name in new for quote in new[name].cites if quote not in had]
            causes.append(self._cause(revision, ids, gained))
        return causes

    def _cause(self, revision: DraftRevision, ids: list[str], quotes: list[str]) -> Cause:
        pairs = list(revision.qa_pairs.all())
        finders = [pair for pair in pairs if any(set(fact.cites) & set(quotes) for fact in pair.finding.facts)]
        by_source = {self.citations.source_key(quote): quote for quote in reversed(quotes)}
        given = [said for said in self.instructions if said.created < revision.created and not revision.author_id]
        return Cause(
            revision,
            [pair.question for pair in finders or pairs],
            excerpts(self.citations, tuple(sorted(by_source.values(), key=self.citations.number))),
            list(dict.fromkeys(loss["reason"] for loss in revision.losses if loss["sentence_id"] in ids)),
            given[-1] if given else None,
        )


def _said(sentence: Sentence | None) -> object:
    return sentence and (sentence.text, sentence.cites)


def _wordings(draft: Draft) -> dict[str, object]:
    titles: dict[str, object] = {section.id: section.title for section in draft.sections}
    return titles | {sentence.id: _said(sentence) for block in draft.blocks for sentence in block.sentences}


def _displaced(before: Draft, after: Draft) -> set[str]:
    """Sentences that came, went, changed their block or follow another sentence than they did."""
    homes = _homes(before), _homes(after)
    kept = ([name for name in side if name in homes[0] and name in homes[1]] for side in homes)
    return _differing(*homes) | _differing(*({name: ahead for ahead, name in pairwise(["", *ids])} for ids in kept))


def _homes(draft: Draft) -> dict[str, object]:
    homes: dict[str, object] = {}
    for section in draft.sections:
        homes[section.id] = ()
        homes |= {s.id: (section.id, b.id, b.kind, b.depth) for b in section.blocks for s in b.sentences}
    return homes


def _differing(before: Mapping[str, object], after: Mapping[str, object]) -> set[str]:
    return {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}
