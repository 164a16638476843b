"""The settings of the one loop, and the four depths that name sets of them."""

from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict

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
    words: int = 800
    reading: int = 2000  # tokens of passages that a question's answer variants read together
    plan: Evolution = Evolution()
    question: Evolution = Evolution()
    answer: Evolution = Evolution()
    report: Evolution = Evolution()
    check_batch: int = 12  # sentences that the judge gets at once
    close_wording: bool = False  # facts keep their sources' words, since a small model's rewording distorts them
    denoise: bool = True  # without it there is no draft, and the report is written from the answers
    whole_draft: bool = False  # revise the whole draft each time, from all answers, as the paper does
    enforce: bool = True  # without it, the check and the loss guard only record
    short: bool = False
    review_plan: bool = False
    audience: str = ""
    language: str = ""

    @property
    def sections(self) -> int:
        """Few enough that each gets a question and more than a couple of sentences."""
        return 1 if self.short else max(1, min(self.questions, max(2, self.words // 130), 4 + self.words // 1200, 10))

    @property
    def holds_wording(self) -> bool:
        """The published method's writer is left to itself."""
        return self.close_wording and not self.whole_draft

    @property
    def plan_asks_first(self) -> bool:
        """For a section's first question, a small model copies the plan's and searches for its own wrong guesses."""
        return self.holds_wording and self.question == Evolution()


_PUBLISHED: dict[str, Any] = {"plan": (1, 1), "question": (5, 0), "answer": (3, 0), "report": (1, 1), "reading": 4200}
_DEEPER: dict[str, Any] = {"plan": (3, 1), "answer": (3, 1), "report": (3, 1)}
DEPTHS = {
    "quick": Options(),
    "standard": Options(depth="standard", questions=20, at_once=5, words=2000, check_batch=4, **_PUBLISHED),
    "deep": Options(depth="deep", questions=60, at_once=6, words=5000, **(_PUBLISHED | _DEEPER)),
    "paper": Options(depth="paper", questions=20, at_once=1, words=2000, whole_draft=True, enforce=False, **_PUBLISHED),
}
# The built-in model takes one call at a time, so each question may as well see the answer before it.
_QUICK_ON_CPU = {"questions": 4, "at_once": 1, "words": 520, "reading": 900}
_SHORT_ON_CPU = {"questions": 4, "reading": 300, "plan": SKIPPED}  # a small model's plan only repeats the request


def choose_options(depth: str = "", *, builtin_model: bool = False, **overrides: Any) -> Options:
    """A depth's options with the overrides that are not None."""
    depth = depth or ("quick" if builtin_model else "standard")
    values = DEPTHS[depth].model_dump()
    if builtin_model and depth == "quick":
        values |= _QUICK_ON_CPU
    if builtin_model:
        values |= {"close_wording": True, "check_batch": 1}  # in a batch, a small judge repeats its first verdict
    if overrides.get("short"):
        # Each hop needs the one before.
        values |= {"at_once": 1} | ({} if depth == "quick" else {"report": (5, 0)})
    given = {name: value for name, value in overrides.items() if value is not None}
    if depth == "quick" and given.get("short") and (values | given)["close_wording"]:
        values |= _SHORT_ON_CPU
    return Options.model_validate(values | given)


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
