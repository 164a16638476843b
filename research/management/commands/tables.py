from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from research.documents.disk import list_files, load
from research.management.base import RedraftCommand
from research.sources.readers import read_isolated
from research.sources.reading import Unreadable
from research.sources.tables import Catalogue, Document, QueryFailed, Result, Table


class Command(RedraftCommand):
    help = "Lists the tables in files and folders as research sees them, or runs a read-only SQL query over them."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--sql", metavar="QUERY", help="one SELECT statement, in DuckDB's dialect")
        parser.add_argument("--json", action="store_true", help="print JSON")

    def handle(self, *args: Any, **given: Any) -> None:
        catalogue = Catalogue(document for path in given["paths"] for document in self._documents(path.expanduser()))
        tables = catalogue.tables.values()
        if given["sql"] is not None:
            try:
                self._print_result(catalogue.query(given["sql"]), given["json"])
            except QueryFailed as failure:
                raise CommandError(str(failure)) from failure
        elif given["json"]:
            self.print_json({"tables": [_described(table) for table in tables]})
        else:
            self.stdout.write("\n\n".join(table.describe() for table in tables) or "No table was found.")

    def _documents(self, path: Path) -> Iterator[Document]:
        listing = list_files(path)
        for name, cause in listing.left_out.items():
            self.stderr.write(f"{path / name}: {cause}")
        for name, file in listing.files.items():
            try:
                readings = read_isolated(load(file), name)
            except Unreadable as refusal:
                if file == path:
                    raise CommandError(f"{file}: {refusal}") from refusal
                self.stderr.write(f"{file}: {refusal}")
                continue
            for reading in readings:
                for gap in reading.gaps:
                    self.stderr.write(f"{file}: {gap}")
                yield Document(f"{name}/{reading.external_id}" if reading.external_id else name, reading.text)

    def _print_result(self, result: Result, as_json: bool) -> None:
        notes = [*result.notes, *([f"Only the first {len(result.rows)} rows are given."] if result.is_cut else [])]
        if as_json:
            self.print_json({"columns": result.columns, "rows": result.rows, "is_cut": result.is_cut, "notes": notes})
        else:
            for row in (result.columns, *result.rows):
                self.stdout.write("\t".join("" if value is None else str(value) for value in row))
        for note in notes:
            self.stderr.write(note)


def _described(table: Table) -> dict[str, Any]:
    keys = ("name", "type", "header", "unit", "is_ambiguous", "note")
    columns = [{key: getattr(column, key) for key in keys} for column in table.columns]
    return {"name": table.name, "file": table.file, "rows": table.rows, "columns": columns, "notes": table.notes}
