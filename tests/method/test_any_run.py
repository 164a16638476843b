"""Whatever the order of jobs, the failures, the wishes and the writer's lies, a run ends and its record is true."""

import random
import re
from itertools import pairwise

import pytest

from research.drafts import edit
from research.method.options import COMPONENTS
from research.text.quotes import source_of
from tests.method.analyst import ADVICE, SECTIONS, judge, usual
from tests.method.bench import Bench, small

INVENTED = "777,"
MOST_JOBS, MOST_WISHES = 1500, 5


def liar(rng):
    """Invents figures, markers and links, and drops facts. Its judge finds nothing wrong with them."""

    def invent(text):
        return re.sub(r"\d[\d,.]*\d", lambda m: f"777,{rng.randint(100, 999)}" if rng.random() < 0.2 else m[0], text)

    def garble(sentence):
        text, marker = sentence[1], sentence[2]
        added = f"{sentence[0]} It cost 777,001 crowns, see https://invented.example {marker}."
        return rng.choice(["", f"{invent(text)} {marker}", f"{text} [F{rng.randint(1, 40)}]", sentence[0], added])

    def writer(task):
        return lambda inputs: re.sub(r"(\S[^\[\n]+) (\[F[\d, F]+\])", garble, usual(task, inputs))

    def answer(inputs):
        facts = [(fact["sentences"][0] + rng.randint(-1, 1), fact["fact"]) for fact in usual("answer", inputs)["facts"]]
        return {
            "facts": [{"sentences": [n], "fact": invent(text), "section": rng.randint(0, 4)} for n, text in facts],
            "lookups": [{"tool": "search", "text": "prices"}] * rng.randint(0, 1),
        }

    def outline(inputs):
        def section(n):
            facts = rng.sample(range(-1, 20), rng.randint(0, 6))
            return {"was": rng.randint(0, 4), "title": f"Part {n}", "facts": facts, "concludes": rng.random() < 0.2}

        return {"sections": [section(n) for n in range(rng.randint(1, 4))]}

    def ruling(case):
        kinds = ["supported"] * 4 + ["analysis", "advice", "disputed"] if case["evidence"] else ["analysis", "fails"]
        return {"verdict": rng.choice(kinds), "rests_on": [rng.randint(0, 5)], "leans": rng.random() < 0.2}

    return {
        **{task: writer(task) for task in ("revise", "report", "tighten", "paper_revise", "paper_report")},
        "plan": {"sections": [*SECTIONS, {"title": "Decision", "concludes": True}][: rng.randint(1, 3)]},
        "question": lambda inputs: usual("question", inputs) | {"covered": rng.random() < 0.15},
        "answer": answer,
        "outline": outline,
        "editor": lambda inputs: {"orders": [{"section": rng.randint(0, 4), "order": "Cut it, and use F2."}]},
        "summary": lambda inputs: {"summary": f"{usual('summary', inputs)['summary']} It saves 777,002 crowns. [F1]"},
        "repair": lambda inputs: {"repairs": [{"item": 1, "text": rng.choice(["", ADVICE, "It is 777,003. [F2]"])}]},
        "check": judge(ruling),
    }


def meddle(bench, rng):
    blocks, cited = list(bench.draft.blocks), [quote for claim in bench.draft.claims for quote in claim.cites]
    act = rng.choice(["finish", "cap", "instruct", "edit", "edit", "delete", "lock", "doubt", "exclude", "pause"])
    if act in ("finish", "cap", "instruct"):
        bench.wish(act)
    elif act == "pause":
        bench.is_paused = True
    elif act == "exclude" and cited:
        bench.exclude(source_of(rng.choice(cited)))
    elif act == "doubt" and cited:
        bench.wish("edit", [rng.choice(bench.draft.claims).id])
    elif act == "lock" and blocks:
        bench.change_by_hand(edit.set_lock(bench.draft, rng.choice(blocks).id, locked=True))
    elif blocks:
        bench.retype(rng.choice(blocks), lambda text: "" if act == "delete" else f"Notably, {text} We agree.")


def run_at_random(seed):
    rng = random.Random(seed)
    evolving = {rng.choice(COMPONENTS): (rng.randint(1, 2), rng.randint(0, 1))}
    settings = {"questions": rng.randint(1, 5), "at_once": rng.randint(1, 4), "short": rng.random() < 0.1}
    published = {"whole_draft": True, "enforce": False} if rng.random() < 0.15 else {}
    bench = Bench(small(check_batch=4, **settings, **evolving, **published), **liar(rng))
    failing, wishes = rng.choice([0, 0.05, 0.3]), rng.randint(0, MOST_WISHES)
    for _ in range(MOST_JOBS):
        if bench.is_paused and (not bench.ready or rng.random() < 0.3):
            bench.resume()
        if bench.run.outcome or bench.failure:
            return bench
        assert bench.ready, "The run has stalled."
        if wishes and bench.history and rng.random() < 0.08:
            wishes -= 1
            meddle(bench, rng)
        else:
            bench.do(rng.choice(bench.ready), error="No reply." if rng.random() < failing else "")
    raise AssertionError("The run never ended.")


@pytest.mark.parametrize("seed", range(40))
def test_a_run_ends_with_no_invention_supported_and_no_loss_unrecorded(seed):
    bench = run_at_random(seed)
    assert not bench.failure or not bench.run.facts
    for (before, _), (after, revision) in pairwise(bench.history):
        ids = [part.id for block in after.blocks for part in (block, *block.sentences)]
        assert all(ids) and len(ids) == len(set(ids))
        assert len({section.id for section in after.sections}) == len(after.sections)
        for claim in after.claims:
            assert "invented.example" not in claim.text
            assert INVENTED not in claim.text or not claim.is_sound
            assert not {source_of(quote) for quote in claim.cites} - {*range(1, len(bench.shelf.texts) + 1)}
        if revision:
            recorded = {loss.sentence_id for loss in revision.losses}
            kept = {quote for claim in after.claims for quote in claim.cites}
            assert all(c.id in recorded or kept >= set(c.cites) for c in before.claims if c.is_grounded)
            assert {c.text for c in before.claims if c.author} <= {c.text for c in after.claims}
    if bench.run.outcome in ("complete", "partial"):
        assert not {source_of(quote) for claim in bench.draft.claims for quote in claim.cites} & bench.run.excluded
        assert bench.run.outcome == "partial" or "[unchecked]" not in bench.markdown
