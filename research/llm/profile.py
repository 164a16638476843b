"""What an endpoint accepts, learnt from its own replies and remembered for the life of the process."""

import re
from dataclasses import dataclass, field
from typing import Any

from research.method.ports import Prompt
from research.text.words import estimate_tokens

# By whether the call is routine. Thinking counts against the output limit, so it needs room beside the reply.
_EFFORT = {True: "low", False: "medium"}
_ROOM = {True: 4000, False: 12_000}
_MOST_ROOM = 48_000
# Each parameter, then what to try once the endpoint has refused it.
_LIMIT_NAMES = ("max_tokens", "max_completion_tokens")
_FORMATS = ("json_schema", "json_object")
# How a complaint names each. In this order, since "no temperature at this reasoning_effort" names two.
_NAMED = {
    "temperature": "temperature",
    "top_k": "top_k",
    "stream_options": "stream_options|include_usage",
    "reasoning_effort": r"reasoning.?effort|support (thinking|reasoning)|think(ing)? (level|value|budget)",
    "max_tokens": "max_tokens",
    "max_completion_tokens": "max_completion_tokens",
    "response_format": "response_format|json_object|schema",
    "stream": r"(?<![\w-])stream(ing)?\b",
}
_MOST_OUTPUT = re.compile(r"(?:at most |less than or equal to \W?|range of \w+ is \[1, ?|tokens: \d+ > )(\d{3,})")


@dataclass
class Profile:
    window: int
    refused: set[str] = field(default_factory=set)
    rooms: dict[bool, int] = field(default_factory=lambda: dict.fromkeys(_ROOM, 0))
    most_output: int | None = None

    def prompt_window(self, routine: bool) -> int:
        """What a prompt and its reply may fill."""
        return self.window - min(self.rooms[routine], self.window // 4)

    def room_for(self, prompt: Prompt) -> int:
        free = self.window - estimate_tokens(prompt.system + prompt.user) * 11 // 10 - prompt.max_tokens
        return max(0, min(self.rooms[prompt.routine], free))

    def expect_thinking(self) -> None:
        self.rooms = {routine: max(room, _ROOM[routine]) for routine, room in self.rooms.items()}

    def widen(self, routine: bool, too_little: int) -> None:
        """From the room that the failed call had, so that calls which fail together widen it once."""
        self.expect_thinking()
        self.rooms[routine] = min(_MOST_ROOM, max(self.rooms[routine], _ROOM[False], 3 * too_little))

    def parameters(self, prompt: Prompt, room: int) -> dict[str, Any]:
        chosen: dict[str, Any] = {
            "temperature": prompt.temperature,
            "top_k": prompt.top_k,
            "reasoning_effort": _EFFORT[prompt.routine],
        }
        if "stream" not in self.refused:
            chosen |= {"stream": True, "stream_options": {"include_usage": True}}
        if name := self._first_accepted(_LIMIT_NAMES):
            wanted = prompt.max_tokens + room
            chosen[name] = min(wanted, self.most_output or wanted)
        if prompt.schema and (kind := self._first_accepted(_FORMATS)):
            schema = {"json_schema": {"name": "reply", "strict": True, "schema": prompt.schema}}
            chosen["response_format"] = {"type": kind} | (schema if kind == "json_schema" else {})
        return {name: value for name, value in chosen.items() if value is not None and name not in self.refused}

    def adapt(self, complaint: str, param: str | None, sent: dict[str, Any]) -> bool:
        """Lowers or gives up the parameter that a refusal is about. Says whether there was one."""
        named = [name for name, pattern in _NAMED.items() if name in sent and re.search(pattern, complaint, re.I)]
        if not named:
            return False
        name = param if param in named else named[0]
        if name in _LIMIT_NAMES and (most := _MOST_OUTPUT.search(complaint)) and int(most[1]) < sent[name]:
            self.most_output = int(most[1])
        else:
            self.refused.add(sent[name]["type"] if name == "response_format" else name)
        return True

    def _first_accepted(self, choices: tuple[str, ...]) -> str | None:
        return next((choice for choice in choices if choice not in self.refused), None)
