from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from research.drafts.draft import SUMMARY_ID
from research.engine.worker import exit_now
from research.management import conversing
from research.management.base import WRONG_USAGE, RedraftCommand, whole_number
from research.management.run_options import first_admin
from research.models import Query
from research.refusal import Refused
from research.runs.steering import conversation


class Command(RedraftCommand):
    help = "Revises a finished report as you say. The report goes to stdout, and what was left out to stderr."

    def add_arguments(self, parser: CommandParser) -> None:
        conversing.add_arguments(parser)
        add = parser.add_argument
        add("instruction", nargs="?", help="such as “cut this to 400 words” or “translate it into German”")
        add(
            "--section",
            action="append",
            default=[],
            type=whole_number(0, 1000),
            metavar="N",
            help="revise only this section; 0 is the summary",
        )
        add("--answer", type=whole_number(1, 10**6), metavar="N", help="work an answer of `redraft question` in")
        add("--undo", action="store_true", help="take back the last such revision")

    def handle(self, *args: Any, **given: Any) -> None:
        has_instruction = given["instruction"] is not None
        if has_instruction + bool(given["answer"]) + given["undo"] != 1 or (given["section"] and not has_instruction):
            raise CommandError(
                "Give one of: an instruction (with any --section), --answer N, --undo.", returncode=WRONG_USAGE
            )
        query = conversing.find_report(given["id"])
        author, hold = query.owner or first_admin(), settings.EMBEDDED
        if given["undo"]:
            last = query.exchanges.exclude(revision=None).exclude(decision="undone").last()
            if last is None:
                raise Refused("No instruction has revised this report, so there is nothing to undo.")
            conversation.undo(query.pk, last.number, author)
            exit_now(
                conversing.print_exchange(self, Query.objects.get(pk=query.pk), last.number, as_json=given["json"])
            )
        if given["answer"]:
            exchange = conversation.work_in(query.pk, given["answer"], author, hold=hold)
        else:
            exchange = conversation.revise(
                query.pk, given["instruction"], author, _ids(query, given["section"]), hold=hold
            )
        conversing.see_through(self, exchange, as_json=given["json"])


def _ids(query: Query, numbers: list[int]) -> list[str]:
    """Sections are counted as the page counts them."""
    sections = query.report.draft.sections if query.report else ()
    ids = [SUMMARY_ID, *(section.id for section in sections if section.blocks and section.id != SUMMARY_ID)]
    if any(number >= len(ids) for number in numbers):
        raise Refused(f"The report has {len(ids) - 1} sections. Give --section a number from 0 to {len(ids) - 1}.")
    return [ids[number] for number in numbers]
