"""Why a row changed: the revisions that did it, and the questions, quotes or people behind them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from research.diff import Row
from research.drafts.draft import Draft, Sentence
from research.drafts.grounds import is_stale, is_superseded, is_unfounded
from research.models import DraftRevision, Instruction, Pass, Query
from research.reports.citations import Citations
from research.web.live.evidence import Excerpt, excerpts


@dataclass(frozen=True)
class Cause:
    revision: DraftRevision
    questions: list[str]
    excerpts: list[Excerpt]  # one for each source that the row gained
    losses: list[str]  # the reasons for which supported sentences left
    instruction: Instruction | None
    doubts: list[str]  # what was wrong with the sentences that it mended
    gone: list[Excerpt]  # their quotes, which the source no longer holds
    is_refresh: bool


class Causes:
    def __init__(self, query: Query, revisions: Sequence[DraftRevision], citations: Citations) -> None:
        """`revisions` runs from the earlier side to the later one, with all between."""
        self.citations = citations
        self.instructions = list(query.instructions.filter(created__gt=revisions[0].created).select_related("author"))
        self.worded: dict[str, DraftRevision] = {}
        self.placed: dict[str, DraftRevision] = {}
        self.passes = list(query.passes.order_by("pk").only("kind", "base_revision", "created", "query"))
        self.revisions = {revision.number: revision for revision in revisions}
        for before, after in pairwise(_without_interruptions(revisions)):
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
        earlier = self.revisions[revision.number - 1].draft.claims if not revision.author_id else []
        mended = [c for c in earlier if c.id in ids and (is_stale(c) or is_superseded(c) or is_unfounded(c))]
        cited = {quote for claim in revision.draft.claims for quote in claim.cites}
        gone = (q for c in mended if is_stale(c) for q in c.cites if q not in cited and q in self.citations.quote_ids)
        during = next(each for each in reversed(self.passes) if each.base_revision < revision.number)
        is_refresh = during.kind == Pass.Kind.REFRESH and not revision.author_id
        losses = (loss["reason"] for loss in revision.losses if loss["sentence_id"] in ids)
        return Cause(
            revision,
            [] if is_refresh else [pair.question for pair in finders or pairs],
            excerpts(self.citations, tuple(sorted(by_source.values(), key=self.citations.number))),
            list(dict.fromkeys(losses)),
            None if revision.author_id else self._instruction(revision, during),
            list(dict.fromkeys(claim.reason for claim in mended)),
            excerpts(self.citations, tuple(dict.fromkeys(gone))),
            is_refresh,
        )

    def _instruction(self, revision: DraftRevision, during: Pass) -> Instruction | None:
        """The last that its own pass was given. A follow-up's comes just before the pass begins."""
        ahead = [said for said in self.instructions if said.created <= during.created]
        given = [said for said in self.instructions if during.created < said.created < revision.created]
        return next(reversed([*ahead, *given] if during.kind == Pass.Kind.FOLLOW_UP else given), None)


def _without_interruptions(revisions: Sequence[DraftRevision]) -> list[DraftRevision]:
    """Work that was set aside and taken up again keeps its own causes."""
    resumed = (after.number for after in revisions[2:] if after.kind == DraftRevision.Kind.RESUME)
    skipped = {number - back for number in resumed for back in (0, 1)}
    return [revision for revision in revisions if revision.number not in skipped]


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
