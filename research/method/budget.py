"""Rough costs in tokens, so that a capped run spreads its cap and keeps enough to write its report."""

from research.method.options import COMPONENTS, Evolution, Options
from research.method.state import Run

_TOKENS_A_WORD = 1.5
_CALL = 900  # its instructions, the request and a short reply
_FACTS_A_TOKEN_READ = 0.15
_PLENTY = 30_000
_FEWEST_WORDS, _LEAST_READING, _BARE_READING = 200, 1200, 500


def affords(run: Run, questions: int) -> bool:
    """That many more questions, and then the report."""
    needed = questions * question_cost(run.options) + closing_cost(run.options)
    return run.tokens_left is None or run.tokens_left >= needed


def has_plenty(run: Run) -> bool:
    """Enough for the steps that read everything and write nothing of the report."""
    return run.tokens_left is None or run.tokens_left >= _PLENTY + 2 * closing_cost(run.options)


def question_cost(options: Options) -> int:
    read = options.reading * (1 + options.tool_turns / 4)
    answering = (1 + 2 * options.answer.rounds) * (read + options.answer.variants * _CALL)
    return int(options.question.calls * _CALL + answering + _turn_cost(options))


def closing_cost(options: Options) -> int:
    summary = 2 * (options.words * _TOKENS_A_WORD + _CALL)
    return int(_parts(options) * (options.report.calls + 1) * _turn_cost(options) / 2 + summary)


def expected_tokens(options: Options, questions: int) -> int:
    opening = (options.plan.calls + options.sections) * _CALL + options.words * _TOKENS_A_WORD
    return int(opening) + questions * question_cost(options) + closing_cost(options)


def fit_to_cap(options: Options, tokens: int) -> Options:
    """Gives up variants, then reading, then length, until the cap pays for a few questions and the report."""

    def fits() -> bool:
        return expected_tokens(options, min(3, options.questions)) <= tokens

    if not fits():
        options = options.model_copy(update=dict.fromkeys(COMPONENTS, Evolution()) | {"tool_turns": 0})
    while not fits() and options.reading > _LEAST_READING:
        options = options.model_copy(update={"reading": max(_LEAST_READING, options.reading * 3 // 4)})
    while not fits() and options.words > _FEWEST_WORDS:
        options = options.model_copy(update={"words": max(_FEWEST_WORDS, options.words * 3 // 4)})
    if expected_tokens(options, 1) > tokens:  # a draft and its revisions would leave nothing for the report
        options = options.model_copy(update={"denoise": False, "reading": min(options.reading, _BARE_READING)})
    return options


def _parts(options: Options) -> int:
    return 1 if options.whole_draft else options.sections


def _turn_cost(options: Options) -> float:
    """The writer's call and the judge's."""
    text = options.words / _parts(options) * _TOKENS_A_WORD
    return 2 * (2 * text + options.reading * _FACTS_A_TOKEN_READ + _CALL)
