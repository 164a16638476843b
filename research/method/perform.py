"""Performs one model job: fills its prompt, sizes it to the window, calls the model and reads the reply."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from research.method import replies
from research.method.jobs import Inputs
from research.method.ports import BadReply, Brief, Model, Prompt, PromptTooLong, VerdictStore
from research.text.languages import LANGUAGES
from research.text.messages import Message
from research.text.words import estimate_tokens, printable

SHAPES: dict[str, type[replies.Reply]] = {
    "plan": replies.PlanReply,
    "question": replies.QuestionReply,
    "answer": replies.AnswerReply,
    "summary": replies.SummaryReply,
    "short": replies.ShortReply,
    "check": replies.Rulings,
    "conflict": replies.Rulings,
}
JUDGING = ("check", "conflict")
_COUNTED = ("plan", *JUDGING)  # their replies have just as many entries as were asked for
_ROUTINE = ("question", "answer", *JUDGING)
# Each list holds its most useful entries first, so cutting from the end loses least.
_SHRINKABLE = ("passages", "history", "facts", "attempts", "gaps", "cases")
_SAMPLING = ((0.3, 20), (0.7, 40), (0.9, 60), (1.0, 80), (0.5, 30))
_OVERFLOWS = 6

_PROMPTS = Environment(
    loader=PackageLoader("research.method", "prompts"), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_PROMPTS.filters["shown"] = lambda reply: reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)
_schema = lru_cache(replies.schema_of)


def perform(model: Model, brief: Brief, task: str, inputs: Inputs, on_text: Callable[[str], None] | None = None) -> Any:
    for _ in range(_OVERFLOWS):
        prompt = _fitted(brief, task, inputs, model.window(task in _ROUTINE))
        with suppress(PromptTooLong):
            text = model.complete(prompt, on_text)
            shape = _shape(task, inputs)
            return replies.read_reply(text, shape) if shape else printable(text).strip()
    raise BadReply(
        Message(
            "prompt_too_long",
            "The prompt did not fit the model's context window. Use a model with at least 8,000 tokens.",
        )
    )


def judge(model: Model, brief: Brief, task: str, cases: list[Inputs], store: VerdictStore) -> dict[str, dict[str, Any]]:
    """Verdicts by key, for the cases that were ruled on before or are now."""
    known = store.recall([case["key"] for case in cases if not case.get("afresh")])
    fresh = [case for case in cases if case["key"] not in known]
    if not fresh:
        return known
    reply = perform(model, brief, task, {"cases": fresh, "limit": len(fresh), "words": 45 * len(fresh)})
    verdicts = {
        fresh[ruling["case"] - 1]["key"]: {"holds": ruling["verdict"], "reason": ruling["reason"]}
        for ruling in reply["rulings"]
        if 1 <= ruling["case"] <= len(fresh)
    }
    store.keep(verdicts)
    return known | verdicts


def prompts_digest() -> str:
    """Changes whenever the judge's instructions do."""
    names = ("judge.md", *(f"{task}.md" for task in JUDGING))
    return sha256(b"".join((files(__package__) / "prompts" / name).read_bytes() for name in names)).hexdigest()


def _shape(task: str, inputs: Inputs) -> type[replies.Reply] | None:
    if inputs.get("stage") == "critique":
        return replies.Critique
    if inputs.get("choices"):
        return replies.LeadReply
    return replies.GistReply if inputs.get("gists") else SHAPES.get(task)


def _fitted(brief: Brief, task: str, inputs: Inputs, window: int) -> Prompt:
    while True:
        prompt = _prompt(brief, task, inputs, window)
        lists = [name for name in _SHRINKABLE if len(inputs.get(name, ())) > 1]
        if not lists or estimate_tokens(prompt.system + prompt.user) * 1.1 + prompt.max_tokens <= window:
            return prompt
        longest = max(lists, key=lambda name: len(str(inputs[name])))
        inputs = inputs | {longest: inputs[longest][: len(inputs[longest]) * 7 // 8]}
        if longest == "cases":
            inputs["limit"] = len(inputs["cases"])


def _prompt(brief: Brief, task: str, inputs: Inputs, window: int) -> Prompt:
    language = LANGUAGES[brief.language].name if brief.language in LANGUAGES else brief.language
    context = {"stage": "", "variant": None, "task": task, **asdict(brief), "brief": brief.question} | inputs
    context["language"] = language or "the language of the request"
    shape = _shape(task, inputs)
    variant = inputs.get("variant")
    temperature, top_k = (0.1, None) if variant is None else _SAMPLING[variant % len(_SAMPLING)]
    words = 120 if shape is replies.Critique else inputs["words"]
    limit, choices = inputs.get("limit"), tuple(inputs.get("choices", ()))
    return Prompt(
        system=_PROMPTS.get_template("judge.md" if task in JUDGING else "researcher.md").render(context).strip(),
        user=_PROMPTS.get_template("evolution.md").render(context).strip(),
        max_tokens=min(4 * words + 300, window // 2),
        schema=_schema(shape, limit, exact=task in _COUNTED, choices=choices) if shape else None,
        temperature=0 if task in JUDGING else temperature,
        top_k=top_k,
        routine=task in _ROUTINE,
    )
