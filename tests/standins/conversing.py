"""The stand-in's replies to a question about a report, and to an instruction."""

import re

PASSAGE = re.compile(r"(?:^|(?<=\] )|(?<=\. ))((?:(?!\. )[^\n\[\]#])+\.? \[F[\d, F]+\])", re.M)
TRANSLATED = "Übersetzt: "


def reply(request):
    """It researches a question that asks for something new."""
    question = request.text_of("question")
    if question.lower().startswith("cut"):
        return {"wants_change": True}
    if "new" in question and "already looked into" not in request.user:
        return {"missing": question, "lookups": [{"tool": "search", "source": "", "text": question}]}
    return {"answer": " ".join(f"{text} [F{number}]" for number, text in request.facts[:2])}


def instruction(request):
    said = request.text_of("instruction")
    words, translates = re.search(r"(\d+) words", said), "German" in said
    asked = {"rewrites": bool(words) or not translates, "removes": bool(words), "words": int(words[1]) if words else 0}
    return asked | {"language": "de" * translates}


def rewrite(request):
    """It cuts to a length, adds an answer to the last section, or else turns the cited sentences into a list."""
    text = request.text_of("text")
    sections = [
        (title, PASSAGE.findall(body)) for title, body in re.findall(r"^## (.+)\n((?:(?!## ).*\n)*)", text, re.M)
    ]
    sections = [(title, sentences) for title, sentences in sections if sentences]
    if answer := request.text_of("draft"):
        same = "".join(f"## {title}\n\nUNCHANGED\n\n" for title, _ in sections)
        return f"{same}## Asked since\n\n{answer}"
    if "<length>" not in request.user:
        return "\n\n".join(f"## {title}\n\n" + "\n".join(f"- {s}" for s in sentences) for title, sentences in sections)
    kept, words = [], 0
    for sentence in dict.fromkeys(sentence for _, sentences in sections for sentence in sentences):
        if words + (length := len(sentence.rpartition(" [F")[0].split())) < request.words:
            kept.append(sentence)
            words += length
    return f"## {sections[0][0]}\n\n{' '.join(kept)}"


def translate(request):
    return {"items": [{"item": item["number"], "text": TRANSLATED + item["text"]} for item in request.tags("item")]}


def omissions(request):
    return {"kept": [item["number"] for item in request.tags("item") if item["text"] in request.text_of("text")]}


CONVERSATION_TASKS = {step.__name__: step for step in (reply, instruction, rewrite, translate, omissions)}
