"""What the stand-in model says. Each reply is made from the request alone: its task and its tags, never its wording."""

import json
import random
import re
import zlib

from tests.standins.conversing import CONVERSATION_TASKS
from tests.standins.extractive import EXTRACTIVE_TASKS
from tests.standins.judging import JUDGE_TASKS
from tests.standins.web import WORDS

TITLES = ["Current state", "Costs and prices", "Measured results", "Risks and limits", "Outlook"]
JAPANESE_TITLES = ["現状", "費用", "測定結果", "リスク", "見通し"]
NUMBERED = re.compile(r"^\[(\d+)\] (.+)$", re.M)
FACT = re.compile(r"^\[F(\d+)\] (.+?)(?:(?<=[.。”]) \(.*\))?$", re.M)
CITED = re.compile(r"(?:^|(?<=\] )|(?<=\. )|(?<=。))((?:(?!\. |。)[^\n\[\]])+[.。]?) (\[F[\d, F]+\])", re.M)
ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?= \w+="|$)')  # a title may hold quotes and markup
CHANCE = re.compile(r"Today is [^.]+|127\.0\.0\.1:\d+")  # the day and the port, on which no test's result may hang
ANSWER_WORDS = 200
FURTHER = "addendum"  # in the look-up of a further turn, and so in the addresses of what that finds


class Request:
    def __init__(self, body):
        self.body = body
        self.system, self.user = body["messages"][0]["content"], body["messages"][-1]["content"]
        self.task = self.find(r"# Task: (\w+)")
        self.stage = self.find(r"# Stage: (\w+)")
        self.random = random.Random(CHANCE.sub("", self.system + self.user))
        self.japanese = "Japanese" in self.system.rpartition("</request>")[2]
        self.words = int(self.find(r"<length>\D*(\d+)") or 100)
        brief = re.search(r"<request>\n(.*)", self.system)
        self.topic = " ".join(re.findall(r"[A-Za-z][\w-]{3,}", brief[1] if brief else "")[-3:]) or "the subject"

    def find(self, pattern):
        found = re.search(pattern, self.user)
        return found[1] if found else ""

    def tags(self, name):
        """Each element of that name, as its attributes with its `text`."""
        found = re.findall(rf'<{name}((?: \w+="[^\n]*?")?)>\n?(.*?)</{name}>', self.user, re.S)
        return [dict(ATTRIBUTE.findall(opening)) | {"text": text} for opening, text in found]

    def text_of(self, name):
        return "".join(tag["text"] for tag in self.tags(name))

    @property
    def facts(self):
        return FACT.findall(self.text_of("facts"))

    def pick(self, slot):
        return self.random.choice(WORDS[slot])

    def filler(self, words):
        sentences = []
        while 10 * len(sentences) < words:
            who, what, how = self.pick("people"), self.pick("things"), self.pick("measure")
            english = f"Many {who} probably {self.pick('verb')} {self.pick('kind')} {what} to improve their {how}."
            sentences.append(f"多くの{who}は{how}のために{what}を見直したと思われる。" if self.japanese else english)
        return sentences


def one_in(count, text):
    return zlib.crc32(text.encode()) % count == 0


def paragraphs(sentences):
    return "\n\n".join(" ".join(sentences[start : start + 4]) for start in range(0, len(sentences), 4))


def overlap(text, other):
    return len(set(re.findall(r"\w+", text.lower())) & set(re.findall(r"\w+", other.lower())))


def plan(request):
    titles = JAPANESE_TITLES if request.japanese else TITLES
    goal = (
        "What is known so far about the {} of {}, by whom was it measured, over which years, "
        "and how far do the {} agree?"
    )
    sections = [{"title": t, "goal": goal.format(t.lower(), request.topic, request.pick("people"))} for t in titles]
    title = f"{request.topic}の調査" if request.japanese else f"A review of {request.topic}"
    return {"title": title, "sections": sections, "clarify": ["Which country matters most?"]}


def draft(request):
    titles = [section["title"] for section in request.tags("section")]
    if len(titles) < 2:
        return paragraphs(request.filler(request.words if titles else 10))
    return "\n\n".join(f"## {title}\n\n{paragraphs(request.filler(request.words // len(titles)))}" for title in titles)


def keywords(request):
    return f"{request.topic} {request.pick('kind')} {request.pick('things')} {request.pick('measure')}"


def searches(*texts):
    return [{"tool": "search", "source": "", "text": text} for text in texts]


def paper_question(request):
    search = keywords(request)
    return {"question": f"What do {request.pick('people')} report on {search}?", "search": search, "covered": False}


def question(request):
    asked = paper_question(request)
    return {"question": asked["question"], "lookups": searches(asked["search"], keywords(request)), "covered": False}


def answer(request):
    asked, passages = request.text_of("question"), request.text_of("passages")
    if request.stage:
        attempts = [json.loads(attempt["text"])["facts"] for attempt in request.tags("attempt")]
        facts = [attempt[index] for index in range(20) for attempt in attempts if index < len(attempt)]
    else:
        lines = sorted(NUMBERED.findall(passages), key=lambda line: -overlap(line[1], asked))
        facts = [{"sentences": [int(n)], "fact": f"報告によれば、{t}" if request.japanese else t} for n, t in lines]
    chosen = []
    while facts and sum(len(fact["fact"].split()) for fact in chosen) < ANSWER_WORDS:
        chosen.append(facts.pop(0))
    looks_further = one_in(2, asked) and FURTHER not in passages
    further = searches(f"{FURTHER} {asked.partition(' on ')[2]}") if looks_further else []
    return {"facts": chosen, "leads": [f"A later study of {request.pick('things')}"], "lookups": further}


def restated(text, number):
    """Not word for word, so that the judge has work to do."""
    is_reworded = text.startswith("Reportedly") or not text.isascii()
    return f"{text if is_reworded else 'Reportedly, ' + text[0].lower() + text[1:]} [F{number}]"


def standing(body):
    return [f"{text.strip()} {marker}" for text, marker in CITED.findall(body)]


def rewritten(body, facts, words):
    """In a section that is full, new facts take the place of its second half."""
    guesses = re.findall(r"Many \w+ probably [^.]+\.|多くの[^。]+。", body)
    old, new = standing(body), [restated(text, number) for number, text in facts]
    sentences = []
    for sentence in [*old[: words // 40], *new, *old[words // 40 :], *guesses]:
        if not sentences or sum(len(kept.split()) for kept in sentences) < words:
            sentences.append(sentence)
    return paragraphs(sentences) or "Nothing is known."


def revise(request):
    sections = request.tags("section")
    facts = [fact for fact in request.facts if fact[1][1:-1] not in request.text_of("section")]
    if len(sections) == 1:
        return rewritten(sections[0]["text"], facts, request.words)
    words = request.words // len(sections)
    return "\n\n".join(
        f"## {section['title']}\n\n{rewritten(section['text'], facts[index :: len(sections)], words)}"
        for index, section in enumerate(sections)
    )


def outline(request):
    """It keeps the plan, and leaves each fact where it was found."""
    sections = [{"words": 100} | section for section in request.tags("section")]
    kept = ("title", "words", "concludes")
    return {"sections": [{"was": s["number"], "goal": s["text"]} | {k: s[k] for k in kept if k in s} for s in sections]}


def editor(request):
    long_ones = (section for section in request.tags("section") if len(standing(section["text"])) > 4)
    return {"orders": [{"section": section["number"], "order": "Cut the last sentence."} for section in long_ones]}


def tighten(request):
    return paragraphs(standing(request.text_of("section"))[:-1])


def summary(request):
    findings = standing(request.text_of("written"))[:3]
    lead = "結果は地域によって異なる。" if request.japanese else "On balance, the outcome depends on where one looks."
    left = "長期的な影響は何か？" if request.japanese else "What are the long-term effects?"
    return {"summary": " ".join([lead, *findings]), "open": [left]}


def repair(request):
    """It says a fact in its source's own words, and removes a guess."""
    facts = dict(request.facts)

    def mended(item):
        number = re.search(r"\[F(\d+)", item["text"])
        return f"{facts[number[1]]} [F{number[1]}]" if number and number[1] in facts else ""

    return {"repairs": [{"item": item["number"], "text": mended(item)} for item in request.tags("item")]}


def short(request):
    if not request.facts:
        return {"reasoning": request.filler(10)[0], "found": True, "answer": request.pick("things")}
    number, text = request.facts[0]
    return {"reasoning": f"{text} [F{number}]", "found": True, "answer": text.rstrip(".").split()[-1]}


def restate(request):
    return {"answer": request.text_of("reasoning").strip().rstrip(".").split()[-1]}


def outdate(request):
    return {"outdated": []}


def field(case, name):
    return " ".join(re.findall(rf"^{name}: (.*)", case["text"], re.M))


def contradicts(claim, other):
    wording = re.sub(r"[\d.,]+|Reportedly", "", claim)
    has_other_figures = overlap(claim.replace("Reportedly", ""), other) < overlap(
        *[claim.replace("Reportedly", "")] * 2
    )
    return overlap(wording, other) == overlap(wording, wording) and has_other_figures


def verdict(case):
    claim, quotes = field(case, "Claim"), field(case, "Quote")
    if case.get("role", "sentence") != "sentence":
        return "advice"
    if not quotes:
        return "fails" if "probably" in claim or "思われる" in claim else "analysis"
    if overlap(claim, quotes) < 0.6 * overlap(claim, claim) or (claim.startswith("Reportedly") and one_in(10, claim)):
        return "fails"
    return "disputed" if contradicts(claim, field(case, "Another source")) else "supported"


def check(request):
    def ruling(case):
        kind = verdict(case)
        reason = "" if kind in ("supported", "advice") else "As the texts read."
        return {"case": int(case["number"]), "reason": reason, "verdict": kind, "rests_on": [2] * (kind == "analysis")}

    return {"rulings": [ruling(case) | {"leans": False} for case in request.tags("case")]}


def plain_check(request):
    def holds(case):
        rival = field(case, "Another source")
        return not contradicts(field(case, "Claim"), rival) if rival else verdict(case) != "fails"

    cases = request.tags("case")
    return {"rulings": [{"case": int(c["number"]), "reason": "As the texts read.", "verdict": holds(c)} for c in cases]}


def critique(request):
    return {"critique": " ".join(request.filler(100)), "helpfulness": 4, "comprehensiveness": 3}


STEPS = (plan, draft, question, paper_question, answer, revise, outline, editor, tighten, summary, repair, short)
TASKS = {
    **{step.__name__: step for step in (*STEPS, restate, outdate, check, plain_check)},
    **dict.fromkeys(("report", "paper_revise", "paper_report"), revise),
    **CONVERSATION_TASKS,
    **EXTRACTIVE_TASKS,
    **JUDGE_TASKS,
}


def reply_to(request):
    return critique(request) if request.stage == "critique" else TASKS.get(request.task, lambda _: "Ready.")(request)
