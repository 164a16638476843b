"""The paper's ablation. Each arm is the one above it with something switched off."""

from typing import Any

from research.method.options import AS_PUBLISHED, COMPONENTS, SKIPPED, Evolution, Options

_EVOLUTION: dict[str, Any] = AS_PUBLISHED | {"denoise": False}
_BACKBONE = _EVOLUTION | dict.fromkeys(COMPONENTS, Evolution())
_SEARCH = _BACKBONE | {"plan": SKIPPED, "question": SKIPPED, "questions": 1}
_MODEL = _SEARCH | {"questions": 0}
_CHANGES = {"model": _MODEL, "search": _SEARCH, "backbone": _BACKBONE, "evolution": _EVOLUTION, "full": {}}
ARMS = tuple(_CHANGES)


def arm_options(arm: str, options: Options) -> Options:
    return options.model_copy(update=_CHANGES[arm])
