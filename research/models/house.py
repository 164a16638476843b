"""A team's house style."""

from base64 import b64decode

from django.db import models

from research.method.house import Heading, House


class Outline(models.Model):
    """A run takes a copy, so changing an outline leaves earlier reports alone."""

    team = models.ForeignKey("Team", models.CASCADE, related_name="outlines")
    name = models.CharField(max_length=100)
    sections = models.JSONField(default=list)  # a title and a goal each
    instructions = models.TextField(blank=True)

    class Meta:
        ordering = ["name", "pk"]
        constraints = [models.UniqueConstraint(fields=["team", "name"], name="one_outline_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def house(self) -> House:
        return House(id=self.pk, headings=tuple(Heading(**each) for each in self.sections), rules=self.instructions)


class WordTemplate(models.Model):
    team = models.OneToOneField("Team", models.CASCADE, primary_key=True, related_name="word_template")
    name = models.CharField(max_length=255)
    encoded = models.TextField()  # in Base64, as a backup's rows are JSON

    def __str__(self) -> str:
        return self.name

    @property
    def content(self) -> bytes:
        return b64decode(self.encoded)
