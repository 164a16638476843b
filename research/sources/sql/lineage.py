"""Which rows a result comes from, found by asking the query again for its rows' positions."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

import duckdb

from research.sources.sql.rules import Node, nodes


class Lineage:
    def __init__(self, connection: duckdb.DuckDBPyConnection, tree: Node, result: list[tuple[Any, ...]]) -> None:
        self._connection, self._tree, self._result = connection, tree, result
        self._root: Node = tree["statements"][0]["node"]

    def behind(self, tables: Collection[str], most: int) -> dict[str, tuple[int, list[int]]]:
        """For each table that is read, how many rows, and the first of them."""
        found = {}
        for table in tables:
            uses = [node for node in nodes(self._tree) if _is_table(node, table)]
            if uses:
                found[table] = (len(uses) == 1 and self._shown(table, most)) or self._filtered(table, len(uses), most)
        return found

    def _shown(self, table: str, most: int) -> tuple[int, list[int]] | None:
        """The rows that are in the result, or in its groups, where the outermost SELECT reads the table itself."""
        root = self._root
        is_distinct = any(modifier["type"] == "DISTINCT_MODIFIER" for modifier in root["modifiers"])
        has_window = any(node.get("class") == "WINDOW" for node in nodes(root))
        for alias in () if is_distinct or has_window else _aliases(root.get("from_table"), table):
            position = f"{alias}.rowid"
            for extra in (f"1, [{position}]", f"count(DISTINCT {position}), min(DISTINCT {position}, {most})"):
                with suppress(duckdb.Error):  # the first form fails if the query aggregates
                    asked = root | {"select_list": root["select_list"] + self._parsed(f"SELECT {extra}")["select_list"]}
                    rows = self._connection.execute(self._written(asked)).fetchmany(len(self._result))
                    if [row[:-2] for row in rows] == self._result and root["from_table"]["type"] == "BASE_TABLE":
                        places = dict.fromkeys(place for row in rows for place in row[-1] or ())
                        if len(root["group_sets"]) < 2:  # a rollup has each row in several groups
                            return sum(row[-2] for row in rows), list(places)[:most]
        return None

    def _filtered(self, table: str, uses: int, most: int) -> tuple[int, list[int]]:
        """The rows that pass the joins and the WHERE of a SELECT that reads the table; failing that, all."""
        selects = [
            self._parsed(f"SELECT {alias}.rowid AS place")
            | {"from_table": node["from_table"], "where_clause": node["where_clause"], "cte_map": self._root["cte_map"]}
            for node in nodes(self._tree)
            if node.get("type") == "SELECT_NODE"
            for alias in _aliases(node["from_table"], table)
        ]
        counted = f'SELECT count(*), coalesce(min(rowid, {most}), []) FROM "{table}"'
        if len(selects) == uses:
            with suppress(duckdb.Error):  # such as a subquery that depends on the one around it
                passed = " UNION ALL ".join(f"({self._written(select)})" for select in selects)
                return self._connection.execute(f"{counted} WHERE rowid IN ({passed})").fetchall()[0]
        return self._connection.execute(counted.replace(f'"{table}"', f'main."{table}"')).fetchall()[0]

    def _parsed(self, sql: str) -> Node:
        return json.loads(self._call("json_serialize_sql", sql))["statements"][0]["node"]

    def _written(self, node: Node) -> str:
        statement = self._tree["statements"][0] | {"node": node}
        return self._call("json_deserialize_sql", json.dumps(self._tree | {"statements": [statement]}))

    def _call(self, function: str, argument: str) -> str:
        return self._connection.execute(f"SELECT {function}(?)", [argument]).fetchall()[0][0]


def _is_table(node: Node, table: str) -> bool:
    return node.get("type") == "BASE_TABLE" and node["table_name"].lower() == table


def _aliases(source: Node | None, table: str) -> Iterator[str]:
    if source and source["type"] == "JOIN":
        yield from _aliases(source["left"], table)
        yield from _aliases(source["right"], table)
    elif source and _is_table(source, table):
        yield '"' + (source["alias"] or table).replace('"', '""') + '"'
