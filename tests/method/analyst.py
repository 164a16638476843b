"""A model at the method's port. It answers by a prompt's task and inputs, and never reads its wording."""

import json
import re
from typing import NamedTuple

from research.method.ports import Prompt

SECTIONS = [
    {"title": "Costs", "goal": "What do they cost?"},
    {"title": "Noise", "goal": "How loud are they?"},
]
TITLE = "Heat pumps for the city"
ADVICE = "Start with a pilot."
_CITED = re.compile(r"(\S[^\n]*?) (\[F[\d, F]+\])")


class Call(NamedTuple):
    prompt: Prompt
    reply: object

    @property
    def stage(self):
        return self.prompt.inputs.get("stage", "")


class Analyst:
    def __init__(self, **script):
        """`script` is by task: a reply, or a function of the inputs that gives one, or None for the usual reply."""
        self.script = script
        self.calls = []
        self.tokens = 128_000

    def window(self, routine):
        return self.tokens

    def complete(self, prompt, on_text=None):
        if prompt.inputs.get("stage") == "critique":
            reply = {"critique": f"Fault {len(self.calls)}.", "helpfulness": 4, "comprehensiveness": 3}
        else:
            scripted = self.script.get(prompt.task)
            reply = scripted(prompt.inputs) if callable(scripted) else scripted
            reply = usual(prompt.task, prompt.inputs) if reply is None else reply
        self.calls.append(Call(prompt, reply))
        return reply if isinstance(reply, str) else json.dumps(reply)

    def prompts(self, task, stage=""):
        return [call.prompt for call in self.calls if (call.prompt.task, call.stage) == (task, stage)]

    def inputs(self, task, stage=""):
        return [prompt.inputs for prompt in self.prompts(task, stage)]

    @property
    def tasks(self):
        return [call.prompt.task for call in self.calls]

    @property
    def cases(self):
        return [case for inputs in self.inputs("check") for case in inputs["cases"]]


def usual(task, inputs):
    return _REPLIES[task](inputs)


def lines_in(inputs):
    return [(number, text) for passage in inputs["passages"] for number, text in passage["lines"]]


def look(tool, text="", source=""):
    return {"tool": tool, "source": source, "text": text}


def cited(text):
    """The sentences of a section's text that have a marker, each with it."""
    return [f"{sentence} {marker}" for sentence, marker in _CITED.findall(re.sub(r"Things probably .*?\.", "", text))]


def stated(facts):
    return [f"{fact['text']} [F{fact['number']}]" for fact in facts]


def judge(rule):
    """A script for the check. `rule` gives a case's verdict, a ruling's fields, or None for the usual."""

    def ruling(number, case):
        said = rule(case) or _verdict(case)
        return {"case": number, "reason": "As the texts read."} | ({"verdict": said} if isinstance(said, str) else said)

    return lambda inputs: {"rulings": [ruling(number, case) for number, case in enumerate(inputs["cases"], 1)]}


def failing(*words):
    return judge(lambda case: "fails" if any(word in case["claim"] for word in words) else None)


def _verdict(case):
    return "supported" if case["evidence"] else "fails" if "probably" in case["claim"] else "advice"


def _under_titles(sections, texts):
    if len(sections) == 1:
        return texts[0]
    return "\n\n".join(f"## {section['title']}\n\n{text}" for section, text in zip(sections, texts, strict=True))


def _draft(inputs):
    sections = inputs["sections"]
    return _under_titles(sections, [f"Things probably turn on {section['title'].lower()}." for section in sections])


def _question(inputs):
    subject = inputs["section"]["title"].lower() if "section" in inputs else "pumps"
    question = f"What of {subject}, after {len(inputs['history'])} questions?"
    return {"question": question, "search": subject, "lookups": [look("search", subject)]}


def _answer(inputs):
    if inputs.get("stage") == "merge":
        return {"facts": [fact for attempt in inputs["attempts"] for fact in attempt["facts"]]}
    return {"facts": [{"sentences": [number], "fact": text} for number, text in lines_in(inputs)[:3]]}


def _revise(inputs):
    text = inputs["section"]["text"]
    return " ".join([*cited(text), *stated(inputs["facts"]), *re.findall(r"Things probably .*?\.", text)])


def _whole(inputs):
    sections, sentences = inputs["sections"], stated(inputs["facts"][:8])
    texts = [" ".join(sentences[place :: len(sections)]) or ADVICE for place in range(len(sections))]
    return _under_titles(sections, texts)


def _summary(inputs):
    return {"summary": " ".join([ADVICE, *cited(" ".join(section["text"] for section in inputs["sections"]))[:1]])}


def _short(inputs):
    return {"reasoning": " ".join(stated(inputs["facts"][:1])) or "Memory says so.", "found": True, "answer": "Norway"}


_REPLIES = {
    "plan": lambda inputs: {"title": TITLE, "sections": SECTIONS},
    "draft": _draft,
    "question": _question,
    "paper_question": _question,
    "answer": _answer,
    "revise": _revise,
    "paper_revise": _whole,
    "paper_report": _whole,
    "outline": lambda inputs: {"sections": [item | {"was": n} for n, item in enumerate(inputs["plan"], 1)]},
    "report": lambda inputs: " ".join(stated(inputs["facts"])) or ADVICE,
    "editor": lambda inputs: {"orders": []},
    "tighten": lambda inputs: " ".join(cited(inputs["section"]["text"])[:-1]),
    "summary": _summary,
    "repair": lambda inputs: {"repairs": []},
    "short": _short,
    "check": judge(lambda case: None),
}
