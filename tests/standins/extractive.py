"""What the stand-in model says to the extractive writer."""

import json
import re

ASPECTS = ["current state", "costs and prices", "measured results", "risks and limits"]


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def listed(text):
    return re.findall(r"^- (.+)$", text, re.M)


def offered(request):
    """An answer's statements, by number."""
    return {int(n): text for n, text in re.findall(r"^\[(\d+)\] (.+)$", request.text_of("passages"), re.M)}


def extractive_plan(request):
    parts = [f"What is known of the {aspect} of {request.topic}?" for aspect in ASPECTS]
    sources = listed(request.text_of("sources"))[:2]
    return {"subject": request.topic, "questions": parts, "sources": sources, "clarify": ["Which country?"]}


def extractive_question(request):
    search = f"{request.topic} {request.pick('kind')} {request.pick('things')} {request.pick('measure')}"
    headings = listed(request.text_of("headings"))[:2]
    return {"question": f"What do {request.pick('people')} report on {search}?", "headings": headings, "search": search}


def extractive_next_question(request):
    return {"about": request.text_of("choices").split("; ")[0]}


def extractive_answer(request):
    if request.stage:
        return {"facts": [fact for attempt in request.tags("attempt") for fact in json.loads(attempt["text"])["facts"]]}
    asked = words(request.text_of("question"))
    best = sorted(offered(request).items(), key=lambda statement: -len(words(statement[1]) & asked))
    return {"facts": [{"fact": text, "number": number} for number, text in best[:3]]}


def extractive_summary(request):
    """The first half of the first finding, which is no copy of it and which its quote bears out."""
    first = listed(request.text_of("findings"))[0].rpartition("“")[2].split()
    return {"answer": " ".join(first[: len(first) // 2]).rstrip(".,") + "."}


STEPS = (extractive_plan, extractive_question, extractive_next_question, extractive_answer, extractive_summary)
EXTRACTIVE_TASKS = {step.__name__: step for step in STEPS}
