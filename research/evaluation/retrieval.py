"""How often one search finds a question's gold documents, by the index and ranking that runs use."""

from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import BaseModel, ConfigDict

from research.documents.disk import list_files, load
from research.refusal import Refused
from research.sources.index import Index
from research.sources.readers import read_isolated
from research.sources.reading import Reading, Unreadable

DOCUMENTS, PASSAGES = 10, 100


class Question(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = ""
    question: str
    gold_ids: list[str]


def evaluate_retrieval(questions: list[Question], corpus: list[Path]) -> dict[str, Any]:
    """The index is a temporary file, so nothing is left in anyone's library."""
    documents = [document for path in corpus for document in _documents(path)]
    ids = [document_id for document_id, _ in documents]
    scored = [question for question in questions if question.gold_ids]
    if not {gold for question in scored for gold in question.gold_ids} & set(ids):
        raise Refused("No question's gold_ids name a document of the corpus. Check that the two files belong together.")
    with TemporaryDirectory() as folder:
        index = Index(Path(folder, "corpus.sqlite3"))
        index.add((number, reading.title, reading.text) for number, (_, reading) in enumerate(documents))
        items = [_score(question, index, ids) for question in scored]
    return {
        "recall_at_10": mean(item["recall"] for item in items),
        "questions": len(items),
        "without_gold": len(questions) - len(items),
        "documents": len(documents),
        "items": items,
    }


def _documents(path: Path) -> list[tuple[str, Reading]]:
    """A row of a corpus goes by its id, and any other file by its name. A score over part of a corpus would mislead."""
    documents = []
    for name, file in list_files(path.expanduser()).files.items():
        try:
            documents += [(reading.external_id or name, reading) for reading in read_isolated(load(file), name)]
        except Unreadable as refusal:
            raise Refused(f"{file}: {refusal}") from refusal
    return documents


def _score(question: Question, index: Index, ids: list[str]) -> dict[str, Any]:
    found = list(dict.fromkeys(ids[hit.document_id] for hit in index.search(question.question, PASSAGES)))[:DOCUMENTS]
    gold = set(question.gold_ids)
    return {"id": question.id, "recall": len(gold.intersection(found)) / len(gold), "found": found}
