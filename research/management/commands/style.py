from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from research.management.base import WRONG_USAGE, RedraftCommand
from research.management.house import find_team, read_template
from research.models import Outline, Team, WordTemplate
from research.refusal import Refused
from research.teams.house import heading_of, save_outline, save_template


class Command(RedraftCommand):
    help = "Lists the teams' outlines and Word templates, or saves one."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("team", nargs="?", help="its name or number")
        add("--outline", metavar="NAME", help="save an outline, in place of any of that name")
        add("--section", action="append", default=[], metavar="TEXT", help="“Heading | what it should hold”")
        add("--instructions", default="", metavar="TEXT", help="for the whole report")
        add("--template", type=Path, metavar="FILE", help="save a .docx or .dotx as the Word template")
        add("--remove-outline", metavar="NAME")
        add("--remove-template", action="store_true")

    def handle(self, *args: Any, **given: Any) -> None:
        if (given["section"] or given["instructions"]) and given["outline"] is None:
            raise CommandError("Name the outline with --outline NAME.", returncode=WRONG_USAGE)
        teams = [find_team(given["team"])] if given["team"] else list(Team.objects.all())
        if any(given[name] for name in ("outline", "template", "remove_outline", "remove_template")):
            if not given["team"]:
                raise CommandError("Name the team first: redraft style TEAM …", returncode=WRONG_USAGE)
            _change(teams[0], given)
        for team in teams:
            self._list(team)
        if not teams:
            self.stderr.write("There is no team yet. Make one in the browser, under Teams.")

    def _list(self, team: Team) -> None:
        self.stdout.write(f"{team} (team {team.pk})")
        for template in WordTemplate.objects.filter(team=team).only("name"):
            self.stdout.write(f"  Word template: {template}")
        for outline in team.outlines.all():
            self.stdout.write(f"  {outline}: {'; '.join(section['title'] for section in outline.sections)}")


def _change(team: Team, given: dict[str, Any]) -> None:
    if (name := given["remove_outline"]) and not team.outlines.filter(name=name).delete()[0]:
        raise Refused(f"{team} has no outline “{name}”. `redraft style` lists them.")
    if given["remove_template"]:
        WordTemplate.objects.filter(team=team).delete()
    if name := given["outline"]:
        outline = team.outlines.filter(name=name).first() or Outline(team=team)
        save_outline(outline, name, map(heading_of, given["section"]), given["instructions"])
    if path := given["template"]:
        save_template(team, path.name, read_template(path))
