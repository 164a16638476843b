"""Finds the team, outline or template that a command names."""

from pathlib import Path

from research.exports.formats import LARGEST_TEMPLATE
from research.models import Outline, Team, WordTemplate
from research.refusal import Refused
from research.reports.exporting import try_template


def find_team(name: str) -> Team:
    teams = [team for team in Team.objects.all() if name.casefold() in (team.name.casefold(), str(team.pk))]
    if len(teams) != 1:
        raise Refused(f"“{name}” names no one team. `redraft style` lists them with their numbers.")
    return teams[0]


def find_outline(name: str) -> Outline:
    """By its name, or by TEAM/NAME where teams share one."""
    outlines = Outline.objects.select_related("team")
    found = [o for o in outlines if name.casefold() in (o.name.casefold(), f"{o.team}/{o}".casefold())]
    if len(found) != 1:
        raise Refused(f"“{name}” names no one outline. Write TEAM/NAME; `redraft style` lists them.")
    return found[0]


def find_template(name: str) -> bytes:
    """A file, or a team's."""
    if name.lower().endswith((".docx", ".dotx")):
        try_template(content := read_template(Path(name)))
        return content
    if template := WordTemplate.objects.filter(team=find_team(name)).first():
        return template.content
    raise Refused(f"{name} has no Word template. Save one with `redraft style TEAM --template FILE`.")


def read_template(path: Path) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            return file.read(LARGEST_TEMPLATE + 1)
    except OSError as error:
        raise Refused(f"{path} cannot be read: {error.strerror}.") from error
