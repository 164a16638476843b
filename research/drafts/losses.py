"""What left a draft, and why."""

from typing import Literal

from pydantic import BaseModel


class Loss(BaseModel):
    """Why a supported sentence left the draft. "dropped" occurs only where the guard merely records."""

    sentence_id: str
    text: str
    reason: Literal["replaced", "duplicate", "length", "person", "excluded", "dropped"]
