"""What `ask` and `evaluate` alike take from the command line to start a run."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from research.engine.endpoints import configured_endpoints
from research.management.base import whole_number
from research.management.following import read_documents
from research.method.options import DEPTHS, LIMITS, Options, choose_options, parse_evolution
from research.models import Collection, Upload, User
from research.refusal import Refused

T = TypeVar("T")
_OVERRIDES = ("questions", "at_once", "words", "reading", "check_batch", "close_wording")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--depth", choices=DEPTHS, default="", help="standard by default, and quick with the built-in model")
    add("--questions", type=whole_number(*LIMITS["questions"]), metavar="N", help="the most that a run asks")
    add("--at-once", type=whole_number(*LIMITS["at_once"]), metavar="N", help="a run's questions in flight")
    add("--words", type=whole_number(*LIMITS["words"]), metavar="N", help="a report's length")
    add("--reading", type=whole_number(200, 100_000), metavar="N", help="tokens of passages read for a question")
    add("--check-batch", type=whole_number(1, 50), metavar="N", help="sentences that the judge gets at once")
    add("--close-wording", action=BooleanOptionalAction, help="keep to the sources' words; on for the built-in model")
    add("--evolve", action="append", default=[], type=argument(parse_evolution), metavar="PART=N/S")


def chosen(given: dict[str, Any], **others: Any) -> Options:
    overrides = {name: given[name] for name in _OVERRIDES} | dict(given["evolve"]) | others
    return choose_options(given["depth"], builtin_model=configured_endpoints() is None, **overrides)


def first_admin() -> User | None:
    return User.objects.filter(is_admin=True, is_active=True).order_by("pk").first()


def collections_of(paths: list[Path], owner: User | None) -> list[Collection]:
    collections = [read_documents(path, owner) for path in paths]
    if collections and not Upload.objects.filter(collection__in=collections, state=Upload.State.READY).exists():
        raise Refused("--docs names no file that could be read. Try `redraft read FILE` on one to see why.")
    return collections


def argument(read: Callable[[str], T]) -> Callable[[str], T]:
    """argparse shows an error's own message only for its own kind of error."""

    def convert(text: str) -> T:
        try:
            return read(text)
        except (ValueError, Refused) as error:
            raise ArgumentTypeError(str(error)) from error

    return convert
