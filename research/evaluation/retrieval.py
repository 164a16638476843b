"""How often one search finds a question's gold documents and pages, by the index and ranking that runs use."""

from bisect import bisect_right
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from research.documents.disk import list_files, load
from research.refusal import Refused
from research.sources.index import Document, Index
from research.sources.readers import read_isolated
from research.sources.reading import Unreadable

FIRST, PASSAGES = 10, 100


class GoldPage(BaseModel):
    file: str
    page: int = Field(ge=1)


class Question(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = ""
    question: str
    gold_ids: list[str]
    gold_pages: list[GoldPage] = []

    @property
    def gold(self) -> set[str]:
        return set(self.gold_ids) or {page.file for page in self.gold_pages}


def evaluate_retrieval(questions: list[Question], corpus: list[Path]) -> dict[str, Any]:
    """The index is a temporary file, so nothing is left in anyone's library."""
    documents = documents_in(corpus)
    scored = [question for question in questions if question.gold]
    if not {gold for question in scored for gold in question.gold} & set(map(_id_of, documents)):
        raise Refused("No question's gold_ids name a document of the corpus. Check that the two files belong together.")
    with TemporaryDirectory() as folder:
        index = Index(Path(folder, "corpus.sqlite3"))
        index.add(documents)
        items = [_score(question, index, documents) for question in scored]
    page_recalls = [item["page_recall"] for item in items if "page_recall" in item]
    return {
        "recall_at_10": mean(item["recall"] for item in items),
        **({"page_recall_at_10": mean(page_recalls)} if page_recalls else {}),
        "questions": len(items),
        "without_gold": len(questions) - len(items),
        "documents": len(documents),
        "items": items,
    }


def documents_in(corpus: list[Path]) -> list[Document]:
    """Numbered from 0. One unreadable file refuses all, as a score over part of a corpus would mislead."""
    documents: list[Document] = []
    for name, file in (named for path in corpus for named in list_files(path.expanduser()).files.items()):
        try:
            readings = read_isolated(load(file), name)
        except Unreadable as refusal:
            raise Refused(f"{file}: {refusal}") from refusal
        documents += [
            Document(number, one.title, one.text, name, one.external_id, one.published, one.page_starts)
            for number, one in enumerate(readings, len(documents))
        ]
    return documents


def _id_of(document: Document) -> str:
    """A row of a corpus goes by its id, and any other file by its name."""
    return document.external_id or document.file_name


def _score(question: Question, index: Index, documents: list[Document]) -> dict[str, Any]:
    hits = [(documents[hit.document_id], hit.start) for hit in index.search(question.question, PASSAGES)]
    found = list(dict.fromkeys(_id_of(document) for document, _ in hits))[:FIRST]
    item = {"id": question.id, "recall": len(question.gold.intersection(found)) / len(question.gold), "found": found}
    if gold := {(page.file, page.page) for page in question.gold_pages}:
        places = ((_id_of(document), max(1, bisect_right(document.page_starts, start))) for document, start in hits)
        pages = list(dict.fromkeys(places))[:FIRST]
        item["page_recall"] = len(gold.intersection(pages)) / len(gold)
        item["found_pages"] = [{"file": file, "page": page} for file, page in pages]
    return item
