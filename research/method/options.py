"""The settings of the one loop, and the four depths that name sets of them."""

from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict

from research.method.house import House

COMPONENTS = ("plan", "question", "answer", "report")
LIMITS = {"questions": (1, 500), "at_once": (1, 20), "words": (100, 20_000), "variants": (1, 10), "rounds": (0, 5)}


class Evolution(NamedTuple):
    variants: int = 1
    rounds: int = 0  # of critique and revision, for each variant

    @property
    def calls(self) -> int:
        return self.variants * (1 + 2 * self.rounds) + (self.variants > 1)


SKIPPED = Evolution(0, 0)  # of plan or question: the request itself stands in for it


class Options(BaseModel):
    model_config = ConfigDict(frozen=True)

    depth: str = "quick"
    questions: int = 6
    at_once: int = 3
    words: int = 1200
    length_is_set: bool = False  # otherwise `words` is for a broad request, and a narrow one gets less
    reading: int = 8000  # tokens of passages that a question's answer variants read together
    tool_turns: int = 1  # of further look-ups that an answer may ask for
    plan: Evolution = Evolution()
    question: Evolution = Evolution()
    answer: Evolution = Evolution()
    report: Evolution = Evolution()
    check_batch: int = 16  # sentences that the judge gets at once
    close_wording: bool = False  # the extractive writer, since a small model's rewording distorts facts
    entailment: bool = False  # with `close_wording`, a local entailment model is the judge
    whole_draft: bool = False  # the paper's writer, which revises the whole draft each time, from all answers
    denoise: bool = True  # without it there is no draft, and the report is written from the answers
    enforce: bool = True  # without it, the check only records
    short: bool = False
    review_plan: bool = False
    audience: str = ""
    language: str = ""
    house: House = House()

    @property
    def sections(self) -> int:
        """About as many as a plan will have."""
        if self.house.body:
            return len(self.house.body)
        return 1 if self.short else max(1, min(self.questions, max(2, self.words // 130), 4 + self.words // 1200, 10))


_STANDARD: dict[str, Any] = {"plan": (1, 1), "question": (2, 0), "answer": (2, 0), "report": (1, 1)}
_DEEP: dict[str, Any] = {"plan": (3, 1), "question": (3, 0), "answer": (3, 1), "report": (3, 1)}
_PUBLISHED: dict[str, Any] = {"plan": (1, 1), "question": (5, 0), "answer": (3, 0), "report": (1, 1)}
AS_PUBLISHED: dict[str, Any] = {"whole_draft": True, "enforce": False, "at_once": 1, "tool_turns": 0}
DEPTHS = {
    "quick": Options(),
    "standard": Options(
        depth="standard", questions=20, at_once=8, words=3000, reading=12_000, tool_turns=2, **_STANDARD
    ),
    "deep": Options(depth="deep", questions=60, at_once=8, words=6000, reading=18_000, tool_turns=3, **_DEEP),
    "paper": Options(depth="paper", questions=20, words=2000, reading=4200, **_PUBLISHED, **AS_PUBLISHED),
}
# The built-in model takes one call at a time, and in a batch it repeats its first verdict.
_ON_CPU = {"close_wording": True, "entailment": True, "check_batch": 1, "tool_turns": 0}
_QUICK_ON_CPU = {"questions": 4, "at_once": 1, "words": 520, "reading": 900}
_SHORT_ON_CPU = {"reading": 300}  # a hop needs one page's opening


def choose_options(depth: str = "", *, builtin_model: bool = False, **overrides: Any) -> Options:
    """A depth's options with the overrides that are not None."""
    depth = depth or ("quick" if builtin_model else "standard")
    values = DEPTHS[depth].model_dump()
    if builtin_model:
        values |= _ON_CPU | (_QUICK_ON_CPU if depth == "quick" else {"reading": 4200})
    if overrides.get("short"):
        # Each hop needs the one before.
        values |= {"at_once": 1} | ({} if depth == "quick" else {"report": (5, 0)})
    if house := overrides.get("house"):
        values["questions"] = max(values["questions"], len(house.body))
    given = {name: value for name, value in overrides.items() if value is not None}
    if depth == "quick" and given.get("short") and (values | given)["close_wording"]:
        values |= _SHORT_ON_CPU
    return Options.model_validate(values | {"length_is_set": "words" in given} | given)


def parse_evolution(setting: str) -> tuple[str, Evolution]:
    """Reads "answer=3/1"."""
    part, _, counts = setting.partition("=")
    variants, _, rounds = (count.strip() for count in counts.partition("/"))
    most_variants, most_rounds = LIMITS["variants"][1], LIMITS["rounds"][1]
    if part.strip() in COMPONENTS and variants.isdecimal() and rounds.isdecimal():
        evolution = Evolution(int(variants), int(rounds))
        if 1 <= evolution.variants <= most_variants and evolution.rounds <= most_rounds:
            return part.strip(), evolution
    raise ValueError(
        f"“{setting}” is not PART=N/S. PART is one of {', '.join(COMPONENTS)}; N is 1 to {most_variants} variants "
        f"and S is 0 to {most_rounds} revisions of each, as in answer=3/1."
    )
