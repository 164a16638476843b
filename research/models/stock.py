from collections.abc import Sequence

from django.db import models
from pydantic import BaseModel

from research.text.messages import MessageText


class StockedFile(BaseModel):
    name: str
    documents: int = 1
    reason: MessageText = ""  # why it could not be read
    gaps: Sequence[tuple[str, MessageText]] = []  # a document within it, and what could not be read of that


class Stock(models.Model):
    """A collection's files as a query's research found them. Never edited."""

    query = models.ForeignKey("Query", models.CASCADE, related_name="stocks")
    collection = models.ForeignKey("Collection", models.SET_NULL, null=True, related_name="+")
    stamp = models.CharField(max_length=50)  # changes when the files do
    files_data = models.JSONField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.stamp

    @property
    def files(self) -> list[StockedFile]:
        return [StockedFile.model_validate(file) for file in self.files_data]
