"""What `redraft question` and `redraft revise` share."""

from typing import NoReturn
from uuid import UUID

from django.core.management import CommandError, CommandParser

from research.drafts.draft import PASSED
from research.engine.worker import exit_now
from research.exports.markdown import write_markdown
from research.management.base import INCOMPLETE, RedraftCommand
from research.management.following import console, follow
from research.models import Exchange, Query
from research.models.queries import FINISHED
from research.reports.building import build_report
from research.reports.conversation import Conversation


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument("id", help="a run's id, or “last” for the newest report")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def find_report(name: str) -> Query:
    queries = Query.objects.filter(deleted=None)
    try:
        query = (
            queries.exclude(report=None).order_by("created") if name == "last" else queries.filter(pk=UUID(name))
        ).last()
    except ValueError:
        query = None
    if query is None and name == "last":
        raise CommandError("There is no finished report yet. Make one with `redraft ask`, or check REDRAFT_DATA_DIR.")
    if query is None:
        raise CommandError(f"There is no report “{name}”. Give a run's id or “last”, and check REDRAFT_DATA_DIR.")
    return query


def see_through(command: RedraftCommand, exchange: Exchange, *, as_json: bool) -> NoReturn:
    exit_now(print_exchange(command, follow(exchange.query_id), exchange.number, as_json=as_json))


def print_exchange(command: RedraftCommand, query: Query, number: int, *, as_json: bool) -> int:
    """The answer or the revised report on stdout, and what there is to say of it on stderr. Gives the exit status."""
    conversation = Conversation(query)
    exchange = conversation.exchanges[number - 1]
    said, research_pass = conversation.as_json(exchange), exchange.research_pass
    report = write_markdown(build_report(query, query.report)) if query.report and exchange.revision else None
    if as_json:
        command.print_json(said | {"report": report})
    elif report:
        command.stdout.write(report)
    elif said["answer"]:
        references = (f"[{each['number']}] {each['title']} ({each['url']})" for each in said["references"])
        command.stdout.write("\n".join([said["answer"], "", *references]))
    marked = (
        f"{s['state'].capitalize()}: {s['text']} {s['reason']}" for s in said["sentences"] if s["state"] not in PASSED
    )
    for line in filter(None, (*marked, *exchange.notes, research_pass.error, *research_pass.other_troubles)):
        console.print(line)
    if exchange.revision and exchange.decision != "undone":
        console.print(
            "\n- ".join(["Left out, in whole or in part:", *said["left_out"]])
            if said["left_out"]
            else "Nothing was left out."
        )
        console.print(f"This is revision {said['revision']}. To take it back: redraft revise {query.pk} --undo")
    elif said["references"]:
        console.print(f"To work it into the report: redraft revise {query.pk} --answer {number}")
    if research_pass.can_resume:
        console.print(f"It is {research_pass.status}. To go on: redraft resume {query.pk}")
    if research_pass.status not in FINISHED:
        return 1
    return 0 if said["references"] or exchange.revision else INCOMPLETE
