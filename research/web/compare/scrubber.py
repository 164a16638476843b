"""The controls that choose two revisions."""

from typing import NamedTuple

from research.models import DraftRevision, Query

_MOST_TILES = 14  # beyond this, a revision is a bar and not a miniature
_MOST_LABELS = 12


class Stop(NamedTuple):
    revision: DraftRevision
    url: str
    is_labelled: bool


class Scrubber:
    def __init__(self, query: Query, old: int, new: int) -> None:
        self.base_url = f"{query.get_absolute_url()}compare/"
        self.revisions = list(query.revisions.defer("content", "changed", "losses").select_related("author"))
        self.count = len(self.revisions)
        self.old, self.new = self.revisions[old - 1], self.revisions[new - 1]
        self.is_dense = self.count > _MOST_TILES

    def url(self, old: int, new: int) -> str:
        return f"{self.base_url}{old}/{new}/"

    @property
    def stops(self) -> list[Stop]:
        """A stop's link brings the nearer end of the pair to it."""
        old, new = self.old.number, self.new.number
        every = 5 * -(-self.count // (5 * _MOST_LABELS))
        return [
            Stop(revision, self.url(n, new) if 2 * n < old + new else self.url(old, n), n == 1 or n % every == 0)
            for n, revision in enumerate(self.revisions, 1)
        ]

    @property
    def presets(self) -> dict[str, str]:
        old, new = self.old.number, self.new.number
        return {
            "previous": self.url(max(1, new - 1), new),
            "first": self.url(1, new),
            "latest": self.url(old, self.count),
            "chosen": self.url(old, new),
        }

    @property
    def sides(self) -> list[tuple[str, DraftRevision]]:
        return [("old", self.old), ("new", self.new)]
