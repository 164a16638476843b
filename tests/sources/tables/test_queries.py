import json
from io import StringIO

import duckdb
import pytest
from django.core.management import CommandError, call_command

from research.sources.sql.engine import locked
from research.sources.tables import Catalogue, Document, QueryFailed
from research.sources.tables.sandbox import Limits

ROWS = ["Firm: Orva; Day: 2024-01-05; Sum: 0.1", "Firm: Belt; Day: 2024-02-05; Sum: 9", "Firm: Orva; Sum: 0.2"]
TEXT = "\n\n".join(["Sales", *ROWS, "Firm: Total; Sum: 9.3"])


@pytest.fixture(scope="module")
def catalogue():
    return Catalogue(
        [Document("sales.csv", TEXT, "7"), Document("firms.csv", "Firm: Belt; Land: Peru\n\nFirm: Zed; Land: Chad")]
    )


@pytest.mark.parametrize(
    ("sql", "rows", "behind"),
    [
        ("SELECT sum(sum) FROM sales WHERE firm = 'Orva';", [(0.3,)], [0, 2]),
        ("SELECT firm, sum(sum) FROM Sales GROUP BY ALL ORDER BY 2 LIMIT 1", [("Orva", 0.3)], [0, 2]),
        ("SELECT * FROM sales s ORDER BY sum DESC LIMIT 1", [("Belt", "2024-02-05", 9)], [1]),
        ("WITH late AS (FROM sales WHERE month(day) = 2) SELECT count(*) FROM late", [(1,)], [1]),
        ("SELECT sum(sum) FROM sales JOIN firms USING (firm)", [(9,)], [1]),
        ("SELECT count(*) FROM sales WHERE firm = 'None'", [(0,)], []),
        ("SELECT firm FROM sales WHERE sum = (SELECT max(sum) FROM sales)", [("Belt",)], [0, 1, 2]),
    ],
)
def test_a_result_knows_the_rows_behind_it(catalogue, sql, rows, behind):
    result = catalogue.query(sql)
    first = result.behind[0]
    assert list(result.rows) == rows and (first.table.key, first.count) == ("7", len(behind))
    assert [TEXT[start:end] for start, end in first.places] == [ROWS[row] for row in behind]
    assert "sales_totals" in result.notes[0]


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("DELETE FROM sales", "read-only"),
        ("SELECT 1; DROP TABLE sales", "Only one SELECT"),
        ("COPY sales TO '{folder}/out.csv'", "read-only"),
        ("ATTACH '{folder}/other.db'", "read-only"),
        ("LOAD json", "nothing can be loaded"),
        ("SET threads = 2", "or set"),
        ("FROM read_text('{folder}/own.csv')", "reads no file"),
        ("FROM '{folder}/own.csv'", "There is no table"),
        ("FROM duckdb_settings()", "reads no file, address or setting"),
        ("FROM information_schema.tables", "There is no table"),
        ("SELECT sum(sum) FROM sales USING SAMPLE 1", "SAMPLE is not allowed"),
        ("SELECT random()", "random is not allowed"),
        ("SELECT summ FROM sales", 'Candidate bindings: "sum"'),
        ("SELEC 1", "syntax error"),
        ("SELECT repeat('x', 200000)", "Select fewer"),
    ],
)
def test_a_query_that_does_more_than_read_the_tables_is_refused_with_its_cause(catalogue, tmp_path, sql, cause):
    (tmp_path / "own.csv").write_text("a\n1\n")
    with pytest.raises(QueryFailed, match=cause):
        catalogue.query(sql.format(folder=tmp_path))
    assert [path.name for path in tmp_path.iterdir()] == ["own.csv"]


@pytest.mark.parametrize(
    "sql", ["FROM '{folder}/own.csv'", "CREATE TABLE t (a INT)", "SET enable_external_access = true"]
)
def test_the_engine_itself_refuses_what_the_rules_do(tmp_path, sql):
    (tmp_path / "own.csv").write_text("a\n1\n")
    with pytest.raises(duckdb.Error, match=r"disabled|read-only|locked"):
        locked({}, 100).execute(sql.format(folder=tmp_path))


def test_another_run_s_table_is_not_there(catalogue):
    other = Catalogue([Document("wages.csv", "Name: Al; Pay: 5")])
    assert other.query("SELECT pay FROM wages").rows == ((5,),)
    with pytest.raises(QueryFailed, match=r"no table “wages”.*sales"):
        catalogue.query("SELECT pay FROM wages")


def test_an_endless_query_is_stopped(catalogue):
    with pytest.raises(QueryFailed, match="stopped after 2 seconds"):
        catalogue.query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL FROM n) SELECT count(*) FROM n", Limits(seconds=2))


def test_a_query_that_fills_the_memory_is_stopped(catalogue):
    with pytest.raises(QueryFailed, match="more than 150 MB"):
        catalogue.query("SELECT len(list(range)) FROM range(100000000)", Limits(megabytes=150))


def test_a_long_result_is_cut_and_says_so(catalogue):
    result = catalogue.query("FROM range(1000000000)", Limits(rows=2))
    assert (result.rows, result.is_cut, result.behind) == (((0,), (1,)), True, ())


def test_the_command_lists_tables_and_queries_them(tmp_path):
    (tmp_path / "2024 sales.csv").write_text('Firm,Sum\nOrva,"1,200"\nBelt,5\n')

    def run(*options):
        call_command("tables", tmp_path, "--json", *options, stdout=(printed := StringIO()))
        return json.loads(printed.getvalue())

    (table,) = run()["tables"]
    assert (table["name"], table["file"], table["rows"]) == ("t_2024_sales", "2024 sales.csv", 2)
    assert [(column["name"], column["type"]) for column in table["columns"]] == [("firm", "VARCHAR"), ("sum", "BIGINT")]
    assert run("--sql", "SELECT sum(sum) AS s FROM t_2024_sales")["rows"] == [[1205]]
    with pytest.raises(CommandError, match="read-only"):
        run("--sql", "DROP TABLE t_2024_sales")
