import csv
import io
import random

import duckdb
import pytest

from research.evaluation.ledger import Ledger
from research.evaluation.pairs import level_of, read_pairs
from research.evaluation.questions import read_questions
from research.evaluation.selection import select
from research.refusal import Refused

HEADER = "question,baseline_answer,candidate_answer,label\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8", name="pairs.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("row", "file_format", "question_id", "answer"),
    [
        ({"id": "a", "question": "Why?", "answer": 1920, "gold_ids": [7]}, "questions", "a", "1920"),
        ({"id": 0, "question": "Why?", "answer": False}, "questions", 0, "no"),
        ({"task_id": "a", "Question": "Why?", "Level": 1, "Final answer": "So", "file_name": ""}, "gaia", "a", "So"),
        ({"id": "a", "question": "Why?", "image": "", "answer": "So"}, "hle", "a", "So"),
        ({"id": 7, "topic": "Art", "language": "en", "prompt": "Why?"}, "deepresearch-bench", 7, None),
        ({"question": "Why?", "prompt": "Be brief."}, "questions", 1, None),
        ({"query": "Why?"}, "deepconsult", 1, None),
    ],
)
def test_a_format_is_known_by_its_columns(jsonl, row, file_format, question_id, answer):
    source = read_questions(jsonl(row))
    [question] = source.questions
    assert (source.format, question.id, question.question, question.answer) == (
        file_format,
        question_id,
        "Why?",
        answer,
    )


def test_parquet_is_read_and_questions_with_images_are_counted_out(tmp_path):
    rows = "FROM (VALUES ('a', 'See?', 'data:image/png', '1'), ('b', 'Why?', '', '2')) t(id, question, image, answer)"
    duckdb.sql(rows).write_parquet(str(tmp_path / "rows"))
    path = (tmp_path / "rows").rename(tmp_path / "test [1].parquet")
    selection = select(read_questions(path, with_answers=True))
    assert ([one.id for one in selection.questions], selection.skipped) == (["b"], {"needs an image": 1})
    whole = path.read_bytes()
    for damaged in (whole[:-20], whole[:4] + whole[-8:]):
        path.write_bytes(damaged)
        with pytest.raises(Refused, match="damaged or cut short"):
            read_questions(path)


@pytest.mark.parametrize("seed", range(20))
def test_any_text_survives_however_a_spreadsheet_saves_it(saved, seed):
    chance = random.Random(seed)
    pieces = ["café", '"', ",", ";", "\n", "\n\n", "\t", " ", "question", "|", "\u2028"]
    rows = [[f"a{''.join(chance.choices(pieces, k=8))}z" for _ in range(3)] for _ in range(4)]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=chance.choice(",;\t"), quoting=chance.choice([0, 1]))
    writer.writerows([["My pairs", "", ""], [], ["Question", "Baseline answer", " candidate_answer"], *rows, ["", ""]])
    pairs = read_pairs(saved(text.getvalue(), chance.choice(["utf-8", "utf-8-sig", "utf-16"])))
    assert [[pair.question, pair.baseline_answer, pair.candidate_answer] for pair in pairs] == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no rows"),
        ("a,b\n1,2\n", "No line is a header"),
        (HEADER + 'Why?,"One\nTwo",B\nWhy?,A,\n', "line 4, candidate_answer: It is empty"),
        (HEADER + "Why, though?,A,B,win\n", "line 2 is not valid CSV .it has more cells"),
        (HEADER + 'Why?,"A,B,win\n', "line 2 is not valid CSV"),
        (HEADER + "Why?,A,B,maybe\n", "line 2, label: “maybe” is no label"),
        (HEADER + "Why?,A,B,0\nHow?,A,B,1\n", "could number the two answers"),
        ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(saved, text, message):
    with pytest.raises(Refused, match=message):
        read_pairs(saved(text))


def test_in_a_file_of_one_column_a_comma_is_text(saved):
    source = read_questions(saved('query\nWhy, then?\n"How,\nthen?"\n'))
    assert [one.question for one in source.questions] == ["Why, then?", "How,\nthen?"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("array.json", '[\n{"id": 1.0, "question": "Why?\\u0000", "answer": 1920.0}\n]'),
        ("pasted.jsonl", '```json\n{"question": "Why?", "answer": "1920"}\n```\n'),
        ("pasted.csv", "```csv\nquestion,answer\nWhy?,1920\n```\n"),
    ],
)
def test_exported_and_pasted_files_read_like_clean_ones(saved, name, text):
    questions = read_questions(saved(text, name=name)).questions
    assert [(one.id, one.question, one.answer) for one in questions] == [(1, "Why?", "1920")]


def test_labels_are_read_as_the_candidate_fares():
    labels = ["Win", "tie", "baseline", "B", "much_worse", "A is slightly better", "+3", "-2.0", "About the same"]
    assert list(map(level_of, labels)) == [2, 0, -2, 2, -3, -1, 3, -2, 0]


def test_a_missing_answer_is_not_taken_for_an_unanswerable_question(jsonl):
    with pytest.raises(Refused, match="line 2 has no answer"):
        read_questions(jsonl({"question": "Who?", "answer": None}, {"question": "Why?"}), with_answers=True)


def test_an_id_may_not_repeat(jsonl):
    with pytest.raises(Refused, match="line 2: the id “1” is used twice"):
        read_questions(jsonl({"id": 1, "question": "Who?"}, {"id": "1", "question": "Why?"}))


def test_offset_and_limit_count_the_questions_that_need_a_search(jsonl, judge, standins):
    texts = ["Who?", "Compute 2+2.", "When?", "Where?", "Why?"]
    source = read_questions(jsonl(*({"question": text} for text in texts)))
    selection = select(source, offset=1, limit=2, sifter=judge)
    assert [one.question for one in selection.questions] == ["When?", "Where?"]
    assert (selection.skipped, len(standins.model.calls)) == ({"needs only reasoning": 1}, 4)
    with pytest.raises(Refused, match="it has 5"):
        select(source, offset=5)


def test_a_line_that_a_crash_cut_short_harms_no_other_entry(tmp_path):
    Ledger("runs").keep({"a": {"n": 1}})
    with (tmp_path / "evaluations/runs.jsonl").open("a") as file:
        file.write('\n{"b": {"n"')
    Ledger("runs").keep({"c": {"n": 3}})
    assert Ledger("runs").recall(["a", "b", "c"]) == {"a": {"n": 1}, "c": {"n": 3}}
