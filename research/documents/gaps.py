"""What could not be read of the files that were read."""

from typing import NamedTuple

from django.db.models import QuerySet

from research.models import Document, Upload
from research.text.messages import Message, joined


class Gap(NamedTuple):
    member: str  # the document within the file, if it holds several
    cause: str

    @property
    def text(self) -> str:
        return joined(f"{self.member}:" if self.member else "", self.cause)


def unread_member(gap: str) -> tuple[str, str] | None:
    """The path and cause, if it is about a whole file in an archive or mail. The first document there carries those."""
    if isinstance(gap, Message) and gap.code == "member_unread":
        return str(gap.params["path"]), str(gap.params["cause"])
    return None


def own_gaps(gaps: list[str]) -> list[str]:
    return [gap for gap in gaps if not unread_member(gap)]


def with_gaps(uploads: QuerySet[Upload]) -> QuerySet[Document]:
    return Document.objects.filter(upload__in=uploads.filter(state=Upload.State.READY)).exclude(gaps=[])


def gaps_of(uploads: QuerySet[Upload]) -> dict[int, list[Gap]]:
    """By the upload's id."""
    found: dict[int, list[Gap]] = {}
    for upload_id, member, causes in with_gaps(uploads).order_by("pk").values_list("upload", "external_id", "gaps"):
        found.setdefault(upload_id, []).extend(Gap("" if unread_member(cause) else member, cause) for cause in causes)
    return found
