"""What is put to the judge, and what it rules."""

from hashlib import sha256
from typing import Literal

from pydantic import BaseModel

Kind = Literal["supported", "disputed", "analysis", "advice", "fails"]
REQUEST = "request"  # as a premise


class Case(BaseModel):
    """A sentence as a reader meets it. A heading, title, open question or short answer is a case too."""

    claim: str
    role: Literal["sentence", "heading", "title", "open question", "short answer"] = "sentence"
    heading: str = ""
    after: str = ""  # the sentence before it
    evidence: list[str] = []
    rival: list[str] = []  # what an independent source says on the same point
    is_copy: bool = False  # it is its quote, word for word
    note: str = ""  # what code found
    key: str = ""
    afresh: bool = False  # whatever verdict is on record

    def keyed(self, checker: str, context: str) -> "Case":
        """Made of texts alone, the key lets a verdict outlive revisions. Without evidence, the context decides."""
        texts = (checker, self.role, self.claim, self.heading, self.after, self.evidence or context, self.rival)
        return self.model_copy(update={"key": sha256(repr(texts).encode()).hexdigest()[:32]})


class Verdict(BaseModel):
    kind: Kind
    reason: str = ""
    leans: bool = False
    premises: list[str] = []  # ids of sentences, or REQUEST
    working: list[str] = []  # the arithmetic behind its figures
