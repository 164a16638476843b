from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from research.management import conversing
from research.management.base import RedraftCommand
from research.management.run_options import first_admin
from research.runs.steering import conversation


class Command(RedraftCommand):
    help = "Answers a question about a finished report, with citations, and leaves the report as it is."

    def add_arguments(self, parser: CommandParser) -> None:
        conversing.add_arguments(parser)
        parser.add_argument("question")

    def handle(self, *args: Any, **given: Any) -> None:
        query = conversing.find_report(given["id"])
        exchange = conversation.ask(query.pk, given["question"], query.owner or first_admin(), hold=settings.EMBEDDED)
        conversing.see_through(self, exchange, as_json=given["json"])
