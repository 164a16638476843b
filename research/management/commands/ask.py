import re
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from research.access import visible_queries
from research.engine.worker import exit_now
from research.exports.formats import ALL_FORMATS
from research.management import run_options
from research.management.base import WRONG_USAGE, RedraftCommand, whole_number
from research.management.conversing import find_report
from research.management.following import follow, print_outcome
from research.management.house import find_outline, find_template
from research.management.run_options import argument
from research.models import Query, User
from research.refusal import Refused
from research.reports.exporting import EXPORT_FORMATS, export
from research.runs.starting import (
    FEWEST_TOKENS,
    MOST_DAYS,
    MOST_MINUTES,
    MOST_TOKENS,
    Caps,
    Sourcing,
    clean_question,
    start_research,
)
from research.sources.stated_addresses import addresses_in
from research.sources.web.providers import PROVIDERS
from research.sources.web.regions import REGIONS
from research.sources.web.scope import Scope, normalise_site, page_address
from research.text.words import printable


class Command(RedraftCommand):
    help = "Researches a question. Progress goes to stderr, and the report to stdout."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("question", type=argument(clean_question))
        run_options.add_arguments(parser)
        add("--docs", action="append", default=[], type=Path, metavar="PATH", help="a file or folder to research")
        web = parser.add_mutually_exclusive_group().add_argument
        web("--web", action="store_true", help="search it beside --docs or --build-on; queries will draw on those")
        web(
            "--no-web",
            action="store_true",
            help="send no search and read no page but those of --read or in the question",
        )
        add("--build-on", action="append", default=[], metavar="ID", help="a finished report, or “last”, as a source")
        add("--outline", metavar="NAME", help="a team's outline; `redraft style` lists them")
        add("--template", metavar="FILE|TEAM", help="a Word template for --output")
        add("--audience", type=printable, help="who will read it")
        add("--language", type=argument(_language), help="a code such as ja; by default the question's")
        add("--allow", action="append", default=[], type=argument(normalise_site), metavar="SITE")
        add("--block", action="append", default=[], type=argument(normalise_site), metavar="SITE")
        add("--search", action="append", default=[], choices=PROVIDERS, metavar="NAME", help="only this provider")
        add("--days", type=whole_number(1, MOST_DAYS), metavar="N", help="skip pages that are older")
        add("--region", choices=REGIONS, default="", metavar="CODE", help="where to search from")
        add(
            "--read",
            action="append",
            default=[],
            type=argument(page_address),
            metavar="URL",
            help="a page to read",
        )
        add("--max-tokens", type=whole_number(FEWEST_TOKENS, MOST_TOKENS), metavar="N")
        add("--max-cost", type=float, metavar="AMOUNT", help="in dollars")
        add("--max-minutes", type=whole_number(1, MOST_MINUTES), metavar="N")
        add("--short", action="store_true", help="ask for one exact answer")
        add("--json", action="store_true", help="print the run as JSON")
        add("--output", type=argument(_output_file), metavar="FILE", help="md, html, pdf, docx, bib, ris or json")

    def handle(self, *args: Any, **given: Any) -> None:
        if given["no_web"] and not (
            given["docs"] or given["build_on"] or given["read"] or addresses_in(given["question"])
        ):
            raise CommandError("--no-web leaves nothing to research in. Add --docs PATH.", returncode=WRONG_USAGE)
        if given["template"] and not (given["output"] and given["output"].suffix.lower() == ".docx"):
            raise CommandError("--template is for Word. Add --output FILE.docx.", returncode=WRONG_USAGE)
        template = find_template(given["template"]) if given["template"] else b""
        house = find_outline(given["outline"]).house if given["outline"] else None
        owner = run_options.first_admin()
        options = run_options.chosen(
            given, house=house, **{name: given[name] for name in ("short", "audience", "language")}
        )
        limits = Caps(given["max_tokens"], given["max_cost"], given["max_minutes"] and 60 * given["max_minutes"])
        query = start_research(
            owner, given["question"], options, _sourcing(given, owner), limits, hold=settings.EMBEDDED
        )
        save = partial(_save, given["output"], template) if given["output"] else None
        exit_now(print_outcome(self, follow(query.pk), as_json=given["json"], save=save))


def _sourcing(given: dict[str, Any], owner: User | None) -> Sourcing:
    reports = list(dict.fromkeys(map(find_report, given["build_on"])))
    if closed := [report for report in reports if owner and not visible_queries(owner).contains(report)]:
        raise Refused(f"The report {closed[0].pk} is not shared with {owner}, who would own this one. Share it first.")
    collections = run_options.collections_of(given["docs"], owner)
    scope = Scope(tuple(given["allow"]), tuple(given["block"]), given["days"], given["region"], tuple(given["search"]))
    web = given["web"] or not (given["no_web"] or collections or reports)
    return Sourcing(web, collections, scope, given["read"], reports)


def _language(text: str) -> str:
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z]{2,8})?", code := text.strip().lower()):
        raise ValueError(f"“{text}” is not a language's code. Give one such as en, ja or pt-br.")
    return code


def _output_file(text: str) -> Path:
    path = Path(text).expanduser()
    if path.suffix.lower().lstrip(".") not in EXPORT_FORMATS:
        raise ValueError(f"“{text}” names no format. End it in .{', .'.join(ALL_FORMATS)} or .json.")
    if not path.parent.is_dir():
        raise ValueError(f"The folder {path.parent} does not exist. Make it first.")
    return path


def _save(path: Path, template: bytes, query: Query) -> None:
    path.write_bytes(export(query, None, path.suffix.lower().lstrip("."), template=template).content)
