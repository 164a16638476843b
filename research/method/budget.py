"""Rough costs in tokens, so that a capped run spreads its cap and keeps enough to write its report."""

from research.method.options import COMPONENTS, Evolution, Options

_TOKENS_A_WORD = 1.5
_SHORT_CALL = 600
_CHECK = 1000
_FEWEST_WORDS = 200
_CLOSE_WORDING_WEIGHTS = (1, 2.5, 0.5)  # an answer reads passages; a closing call writes a sentence, or is skipped


def question_cost(options: Options) -> int:
    answering = options.answer.calls * (options.reading / options.answer.variants + _SHORT_CALL)
    revising = 0 if options.holds_wording else _rewrite_cost(options) + _CHECK
    return int(options.question.calls * _SHORT_CALL + answering + revising)


def closing_cost(options: Options) -> int:
    parts = 1 if options.whole_draft else options.sections
    summary = options.words * _TOKENS_A_WORD + _SHORT_CALL + _CHECK
    return int(parts * (options.report.calls * _rewrite_cost(options) + _CHECK / 2) + summary)


def expected_tokens(options: Options, questions: int) -> int:
    opening = (options.plan.calls + options.sections) * _SHORT_CALL + options.words * _TOKENS_A_WORD
    return int(opening) + questions * question_cost(options) + closing_cost(options)


def expected_calls(options: Options) -> int:
    return sum(_calls_by_stage(options))


def share_done(options: Options, calls: int) -> float:
    """Of a run's time, after so many calls."""
    done = whole = 0.0
    weights = _CLOSE_WORDING_WEIGHTS if options.holds_wording else (1, 1, 1)
    for count, weight in zip(_calls_by_stage(options), weights, strict=True):
        done += weight * max(0, min(count, calls))
        whole += weight * count
        calls -= count
    return done / whole


def _calls_by_stage(options: Options) -> tuple[int, int, int]:
    """Those that open a run, research it, and close it."""
    parts = 1 if options.whole_draft else options.sections
    written = max(0, options.questions - parts) if options.plan_asks_first else options.questions
    research = written * options.question.calls + options.questions * (options.answer.calls + revision_calls(options))
    return options.plan.calls + parts, research, parts * (options.report.calls + 1) + 2


def revision_calls(options: Options) -> int:
    """The writer's and the judge's, unless code revises."""
    return 0 if options.holds_wording else 2


def fit_to_cap(options: Options, tokens: int) -> Options:
    """Gives up variants, then length, until the cap pays for a few questions and the report."""

    def fits() -> bool:
        return expected_tokens(options, min(3, options.questions)) <= tokens

    if not fits():
        options = options.model_copy(update=dict.fromkeys(COMPONENTS, Evolution()) | {"reading": 1200})
    while not fits() and options.words > _FEWEST_WORDS:
        options = options.model_copy(update={"words": max(_FEWEST_WORDS, options.words * 3 // 4)})
    return options


def _rewrite_cost(options: Options) -> float:
    words = options.words if options.whole_draft else options.words / options.sections
    return 2 * words * _TOKENS_A_WORD + _SHORT_CALL
