import re

import pytest

from research.documents.folders import mirror
from research.evidence.lookups import Errand, Lookup
from research.runs.starting import Sourcing
from research.tools.errands import run_errand
from tests.driving import QUESTION, begin
from tests.standins.web import article


@pytest.fixture(autouse=True)
def services(db, standins):
    pass


@pytest.fixture
def among(tmp_path):
    """Begins a run on these files, by name."""

    def among(files, *, web=False, question=QUESTION):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return begin(question=question, sourcing=Sourcing(web, [mirror(tmp_path, None)])).current_pass

    return among


def prose(topic, paragraphs=None):
    return "\n\n".join(re.findall("<p>(.*)</p>", article(f"/pages/0123456789-1/{topic}"))[:paragraphs])


def page(body, title="A page", published=""):
    date = f'<meta property="article:published_time" content="{published}T08:00:00Z">' if published else ""
    paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in body.split("\n\n"))
    return f"<html><head><title>{title}</title>{date}</head><body><article>{paragraphs}</article></body></html>"


def search(text, source=""):
    return Lookup(tool="search", source=source, text=text)


def opened(source, text=""):
    return Lookup(tool="open", source=source, text=text)


def find(text, source=""):
    return Lookup(tool="find", source=source, text=text)


def look(research_pass, *lookups, tokens=1000, after=None, **more):
    """`after` is a haul that has been read."""
    read = {}
    for passage in after.passages if after else ():
        read.setdefault(passage.source_id, []).append((passage.start, passage.start + len(passage.text)))
    errand = {"question": QUESTION, "lookups": list(lookups), "tokens": tokens, "read": read} | more
    return run_errand(research_pass, Errand(**errand))


def text_of(haul):
    return " ".join(passage.text for passage in haul.passages)


def addresses(haul):
    return {passage.address for passage in haul.passages}
