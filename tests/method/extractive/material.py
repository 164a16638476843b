"""Small sources, and runs over them with the extractive writer."""

from research.evidence.facts import Passage
from tests.driving import research
from tests.standins.extractive import offered

SAVING = "Heat pumps should cut a household's bills by about 30% (for example in older houses)."
NOISE = "A pump's outdoor unit makes 45 decibels of noise at night [0, 1]."
GRANT = "Grants cover a third of the price for older houses, see https://example.org/grants and __init__ for terms."
PADDING = [f"The committee met again on day {day} and spoke at length of roads, schools and parks." for day in range(9)]


def passage(*paragraphs, title="Pumps", published="2019-03-01"):
    return Passage(source_id=1, origin=1, title=title, published=published, start=0, text="\n\n".join(paragraphs))


def page(paragraphs, title="Heat pumps"):
    body = "".join(text if text.startswith("<") else f"<p>{text}</p>" for text in [*paragraphs, *PADDING])
    return f"<html><head><title>{title}</title></head><body><article>{body}</article></body></html>"


def serve(standins, *paragraphs):
    standins.web.pages, standins.web.results = {"/a": page(paragraphs)}, ["/a"]


def script(standins, **steps):
    """Each reply is given as it is, or as a function of the request."""

    def reply(request):
        own = steps.get(request.task.removeprefix("extractive_"))
        return own(request) if callable(own) else own

    standins.model.script = reply


def planned(*questions, sources=()):
    return {"subject": "heat pumps", "questions": list(questions), "sources": list(sources)}


def picking(*words):
    def answer(request):
        chosen = ((n, text) for n, text in offered(request).items() if any(word in text for word in words))
        return {"facts": [{"fact": text, "number": number} for number, text in chosen]}

    return answer


def extract(*args, **options):
    return research(
        *args, **{"question": "What do heat pumps do?", "close_wording": True, "at_once": 1, "check_batch": 1} | options
    )
