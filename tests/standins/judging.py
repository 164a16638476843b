"""What the stand-in model says as an evaluation's judge. It prefers the longer of two reports."""

import re

DIMENSIONS = ("instruction_following", "comprehensiveness", "completeness", "writing_quality")


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def field(request, name):
    return request.find(rf"\n{name}: (.*)")


def between(request, tag):
    return request.find(rf"(?s)<{tag}>\n(.*?)\n</{tag}>")


def longer(request):
    first, second = (len(between(request, tag)) for tag in ("report_a", "report_b"))
    return "same" if first == second else "A" if first > second else "B"


def correct(request):
    is_within = words(field(request, "Gold answer")) <= words(field(request, "Given answer"))
    return {"reason": "As the answers read.", "correct": is_within}


def rate(request):
    level = min(5, 2 + len(between(request, "report").split()) // 200)
    return {"faults": "None.", "helpfulness": 4, "omissions": "Some.", "comprehensiveness": level}


def side_by_side(request):
    return {"reason": "It says more.", "more_helpful": longer(request), "more_comprehensive": longer(request)}


def deepconsult(request):
    choice = {"better": "B" if longer(request) == "B" else "A", "gap": 0 if longer(request) == "same" else 2}
    return {"reason": "It says more."} | dict.fromkeys(DIMENSIONS, choice)


def citations(request):
    cases = re.findall(r"^Case (\d+)\nSource: (.*)\nStatement: (.*)", request.user, re.M)
    holds = {int(n): len(words(said) & words(source)) >= 0.6 * len(words(said)) for n, source, said in cases}
    return {"rulings": [{"case": n, "reason": "As the texts read.", "verdict": own} for n, own in holds.items()]}


def key_points(request):
    earlier = request.user.rpartition("\nQuestion: ")[0]

    def points(text):
        found = list(dict.fromkeys(re.findall(r"[a-z]{7,}", text)))[-4:]
        return [{"point": word, "new": word not in earlier} for word in found]

    return {"question": points(field(request, "Question")), "answer": points(field(request, "Answer"))}


def mark(request):
    said = words(between(request, "report"))

    def ruled(label, name, rule):
        items = re.findall(rf"^{label} (\d+): (.*)", request.user.rpartition("</report>")[2], re.M)
        shares = {int(n): len(words(text) & said) / len(words(text)) for n, text in items}
        return [{"number": n, "reason": "As the texts read.", name: rule(share)} for n, share in shares.items()]

    return {
        "points": ruled(
            "Point", "verdict", lambda share: "made" if share == 1 else "partly" if share >= 0.5 else "not"
        ),
        "traps": ruled("Trap", "stated", lambda share: share == 1),
        "form": ruled("Form", "delivered", lambda share: share == 1),
        "repeats": [],
    }


JUDGE_TASKS = {
    "mark": mark,
    "correct": correct,
    "confidence": lambda request: {"confidence": 80},
    "needs_search": lambda request: {"needs_search": "Compute" not in field(request, "Question")},
    "rate": rate,
    "side_by_side": side_by_side,
    "deepconsult": deepconsult,
    "citations": citations,
    "key_points": key_points,
}
