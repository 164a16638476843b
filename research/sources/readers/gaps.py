"""What a document holds beside its text, and that is not read."""

from research.text.messages import Message


def pictures_gap(count: int) -> tuple[Message, ...]:
    gap = Message(
        "pictures_not_read",
        "Pictures were not read (%(count)s). If one holds text or figures, add it as a file of its own.",
        count=count,
    )
    return (gap,) if count else ()


def objects_gap(count: int) -> tuple[Message, ...]:
    gap = Message(
        "objects_not_read",
        "Charts, diagrams or embedded files were not read (%(count)s). Save the document as PDF, or add their files.",
        count=count,
    )
    return (gap,) if count else ()
