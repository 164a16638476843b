"""Answers the request in the working folder: loads its tables, locks DuckDB, and only then runs the query."""

import faulthandler
import json
import math
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb

from research.sources.sql.lineage import Lineage
from research.sources.sql.rules import Refused, checked, nodes

_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
    "threads": 1,  # so that ties and sums of floats come out the same each time
}
_CSV = "header=false, auto_detect=false, delim=',', quote='\"', escape='\"', max_line_size=4000000"
_LONGEST_ERROR = 600


def locked(tables: dict[str, dict[str, str]], megabytes: int) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config=_SETTINGS | {"memory_limit": f"{megabytes}MB"})
    for number, (name, columns) in enumerate(tables.items()):
        load = f"CREATE TABLE \"{name}\" AS FROM read_csv('{number}.csv', columns=?, {_CSV})"
        connection.execute(load, [columns])
    connection.execute("SET TimeZone='UTC'; SET enable_external_access=false; SET lock_configuration=true")
    connection.execute("BEGIN TRANSACTION READ ONLY")
    return connection


def _answer(request: dict[str, Any]) -> dict[str, Any]:
    connection = locked(request["tables"], request["megabytes"])
    tree = checked(connection, request["sql"], request["names"])
    cursor = connection.execute(request["sql"])
    columns = [column[0] for column in cursor.description]
    found = cursor.fetchmany(request["rows"] + 1)
    rows = [[_plain(value) for value in row] for row in found[: request["rows"]]]
    if len(str(rows)) > request["characters"]:
        raise Refused(f"The result is longer than {request['characters']:,} characters. Select fewer columns or rows.")
    connection.execute("ROLLBACK")  # an error would end the transaction, and Lineage tries forms that may fail
    return {
        "columns": columns,
        "rows": rows,
        "is_cut": len(found) > len(rows),
        "behind": Lineage(connection, tree, found[: len(rows)]).behind(request["tables"], request["places"]),
        "has_star": any(node.get("class") == "STAR" for node in nodes(tree)),
    }


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return (
            int(value) if value == int(value) else float(value) if Decimal(str(float(value))) == value else str(value)
        )
    if isinstance(value, float):
        return float(f"{value:.15g}") if math.isfinite(value) else None
    if isinstance(value, list):
        return ", ".join(str(_plain(item)) for item in value)
    return value if value is None or isinstance(value, int | str) else str(value)


def _serve() -> None:
    request = json.loads(Path("request").read_text())
    faulthandler.dump_traceback_later(request["seconds"] + 5, exit=True)  # in case the parent was killed
    try:
        reply = _answer(request)
    except duckdb.OutOfMemoryException:
        reply = {"error": f"The query needs more than {request['megabytes']} MB of memory. Filter or group sooner."}
    except (Refused, duckdb.Error) as error:
        reply = {"error": str(error)[:_LONGEST_ERROR]}
    Path("reply").write_text(json.dumps(reply))


if __name__ == "__main__":
    _serve()
