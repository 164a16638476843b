"""Saves a team's outlines and its Word template."""

from base64 import b64encode
from collections.abc import Iterable

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from research.access import Visitor, teams_of
from research.method.house import Heading
from research.method.state import MOST_SECTIONS
from research.models import Outline, Team, WordTemplate
from research.refusal import Refused, expect_line
from research.reports.exporting import try_template
from research.text.words import printable, printable_lines

LONGEST = {"name": 100, "title": 120, "goal": 1000, "instructions": 4000}


def outlines_of(user: Visitor) -> QuerySet[Outline]:
    return Outline.objects.filter(team__in=teams_of(user)).select_related("team")


def heading_of(line: str) -> Heading:
    """Reads "Risks | What could go wrong". A heading pasted from Markdown loses its signs."""
    title, _bar, goal = line.replace("｜", "|").partition("|")
    return Heading(title=title.strip().lstrip("#").strip(), goal=goal.strip())


def save_outline(outline: Outline, name: str, headings: Iterable[Heading], instructions: str) -> Outline:
    sections = [
        {"title": expect_line(each.title, LONGEST["title"]), "goal": expect_line(each.goal, LONGEST["goal"])}
        for each in headings
    ]
    titles = {section["title"].casefold() for section in sections}
    outline.name, outline.sections = expect_line(name, LONGEST["name"]), sections
    expect_line(instructions, LONGEST["instructions"])
    outline.instructions = printable_lines(instructions)
    if not outline.name:
        raise Refused(_("The outline has no name. Give it one."))
    if not (sections or outline.instructions) or len(sections) > MOST_SECTIONS:
        raise Refused(
            _("An outline needs sections or instructions, and has at most %(most)d sections.") % {"most": MOST_SECTIONS}
        )
    if "" in titles or len(titles) < len(sections):
        raise Refused(_("Each section needs a heading of its own."))
    try:
        with transaction.atomic():
            outline.save()
    except IntegrityError:
        raise Refused(_("The team has an outline of that name already. Choose another, or edit that one.")) from None
    return outline


def save_template(team: Team, name: str, content: bytes) -> WordTemplate:
    try_template(content)
    fields = {"name": printable(name)[-255:], "encoded": b64encode(content).decode()}
    return WordTemplate.objects.update_or_create(team=team, defaults=fields)[0]
