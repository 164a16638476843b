"""What a query may do, judged on DuckDB's own parse of it. The engine's settings forbid the same a second time."""

import json
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

import duckdb

Node = dict[str, Any]

_GENERATORS = ("range", "generate_series", "unnest")
_NOT_OF_THE_DATA = (
    *("current_setting", "getenv", "getvariable", "write_log", "sleep_ms", "nextval", "setval", "json_serialize_plan"),
    *("random", "setseed", "uuid", "uuidv4", "uuidv7", "gen_random_uuid"),
    *("approx_count_distinct", "approx_quantile", "approx_top_k", "reservoir_quantile"),
)
_NAMES_OFFERED = 8


class Refused(Exception):
    pass


def checked(connection: duckdb.DuckDBPyConnection, sql: str, names: list[str]) -> Node:
    """The query's tree."""
    statements = connection.extract_statements(sql)
    tree = json.loads(connection.execute("SELECT json_serialize_sql(?)", [sql]).fetchall()[0][0])
    if len(statements) != 1 or tree["error"]:
        raise Refused(
            "Only one SELECT statement is allowed. The tables are read-only, and nothing can be loaded or set."
        )
    known = {*names, *own_names(tree)}
    for node in nodes(tree):
        if node.get("type") == "BASE_TABLE":
            name = ".".join(filter(None, (node["catalog_name"], node["schema_name"], node["table_name"]))).lower()
            if name not in known:
                offered = ", ".join(get_close_matches(name, names, _NAMES_OFFERED, 0)) or "none"
                raise Refused(f"There is no table “{name[:100]}”. The tables with the nearest names: {offered}.")
        elif (
            node.get("type") == "TABLE_FUNCTION" and (name := node["function"].get("function_name")) not in _GENERATORS
        ):
            raise Refused(
                f"{name}() is not allowed: a query reads no file, address or setting. Select from the tables."
            )
        elif node.get("type") == "SHOW_REF":
            raise Refused("SHOW, DESCRIBE and SUMMARIZE are not allowed. Use SELECT * with a LIMIT to see a table.")
        elif node.get("sample") or node.get("function_name", "").lower() in _NOT_OF_THE_DATA:
            name = node.get("function_name", "SAMPLE")
            raise Refused(f"{name} is not allowed: a result must follow exactly from the tables' rows.")
    return tree


def nodes(tree: Any) -> Iterator[Node]:
    if isinstance(tree, dict):
        yield tree
    for child in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from nodes(child)


def own_names(tree: Node) -> set[str]:
    """Those that the query defines under WITH."""
    return {entry["key"].lower() for node in nodes(tree) for entry in node.get("cte_map", {}).get("map", ())}
