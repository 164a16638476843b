"""Performs one model job: fills its prompt, sizes it to the window, calls the model and reads the reply."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import cache, lru_cache
from typing import Any

from jinja2 import DictLoader, Environment, StrictUndefined

from research.method import replies
from research.method.evolution import CRITIQUE_WORDS, STAGES, Critique
from research.method.jobs import Inputs
from research.method.ports import BadReply, Brief, Model, Prompt, PromptTooLong
from research.method.prompt_parts import PARTS
from research.method.step import Step
from research.text.languages import LANGUAGES
from research.text.messages import Message
from research.text.words import estimate_tokens, printable

_SAMPLING = ((0.3, 20), (0.7, 40), (0.9, 60), (1.0, 80), (0.5, 30))
_OVERFLOWS = 6
# Text from a source or a reply must not close a prompt's own tag. What the model copies of it is put back.
_TAGS = "asked|attempt|case|catalogue|documents|draft|facts|fixed|instruction|item|passages|question|request|section"
_TAGS += "|text|written"
_END, _ESCAPED_END = (re.compile(rf"{opening}(?=/ *(?:{_TAGS})\b)", re.IGNORECASE) for opening in ("<", "&lt;"))

_JINJA = Environment(
    finalize=lambda value: _END.sub("&lt;", str(value)),
    loader=DictLoader(PARTS),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_JINJA.filters["shown"] = lambda reply: reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)
_template = cache(_JINJA.from_string)
_schema = lru_cache(replies.schema_of)


def perform(
    model: Model, brief: Brief, step: Step, inputs: Inputs, on_text: Callable[[str], None] | None = None
) -> Any:
    for _ in range(_OVERFLOWS):
        prompt = _fitted(brief, step, inputs, model.window(step.role == "light"))
        with suppress(PromptTooLong):
            text = _ESCAPED_END.sub("<", model.complete(prompt, on_text))
            form = _form(step, inputs)
            echo = step.echo(prompt.inputs) if step.echo and form is step.form else {}
            return replies.read_reply(text, form) | echo if form else printable(text).strip()
    raise BadReply(
        Message(
            "prompt_too_long",
            "The prompt did not fit the model's context window. Use a model with at least 8,000 tokens; Ollama "
            "takes its window from OLLAMA_CONTEXT_LENGTH.",
        )
    )


def _form(step: Step, inputs: Inputs) -> type[replies.Reply] | None:
    return Critique if inputs.get("stage") == "critique" else step.form


def _fitted(brief: Brief, step: Step, inputs: Inputs, window: int) -> Prompt:
    while True:
        prompt = _prompt(brief, step, inputs, window)
        lists = [name for name in (*step.cuttable, "attempts") if len(inputs.get(name, ())) > 1]
        if not lists or estimate_tokens(prompt.system + prompt.user) * 1.1 + prompt.max_tokens <= window:
            return prompt
        longest = max(lists, key=lambda name: len(str(inputs[name])))
        inputs = inputs | {longest: inputs[longest][: len(inputs[longest]) * 7 // 8]}
        if step.fills_limit and longest == step.cuttable[0]:
            inputs["limit"] = len(inputs[longest])


def _prompt(brief: Brief, step: Step, inputs: Inputs, window: int) -> Prompt:
    language = LANGUAGES[brief.language].name if brief.language in LANGUAGES else brief.language
    context = {"stage": "", "variant": 0, **asdict(brief), "brief": brief.question} | inputs
    context["language"] = language or "the language of the request"
    form = _form(step, inputs)
    is_sampled = inputs.get("is_sampled") and not inputs.get("stage")
    temperature, top_k = _SAMPLING[inputs["variant"] % len(_SAMPLING)] if is_sampled else (0.1, None)
    words = CRITIQUE_WORDS if form is Critique else inputs["words"]
    one_of = tuple(inputs.get("one_of", ()))
    return Prompt(
        system=_template(step.system).render(context).strip(),
        user=_template(f"# Task: {step.name}\n{step.prompt}{STAGES}").render(context).strip(),
        max_tokens=min(4 * words + 400, window // 2),
        schema=_schema(form, inputs.get("limit"), one_of, exact=step.fills_limit) if form else None,
        temperature=temperature,
        top_k=top_k,
        routine=step.role == "light",
        task=step.name,
        inputs=inputs,
    )
