"""The method's model port, on whichever model is configured."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.conf import settings

from research.engine.endpoints import Endpoints, configured_endpoints
from research.llm.builtin.launcher import take_turn
from research.llm.client import client_for
from research.llm.endpoint import Endpoint, Usage
from research.llm.watching import Watcher
from research.method.ports import Prompt, PromptTooLong
from research.text.words import estimate_tokens

_BUILTIN_WINDOW = 8192


@dataclass
class ConfiguredModel:
    """Each hook may raise to stop the call."""

    endpoints: Endpoints | None = field(default_factory=configured_endpoints)
    # Before a call, with the most that it can use and the room to think that it would like. Gives the room it may have.
    reserve: Callable[[Usage, int], int] = lambda most, room: room
    look_up: Callable[[], None] = lambda: None  # several times a second while it is in flight
    say: Callable[[str], None] = lambda message: None  # what it is waiting for
    has_served_others: Callable[[float], bool] = lambda seconds: False
    usage: Usage = field(default_factory=Usage)
    name: str = ""
    _builtin_window: int = _BUILTIN_WINDOW

    def window(self, routine: bool) -> int:
        if self.endpoints is None:
            return self._builtin_window
        return client_for(self.endpoints.fast if routine else self.endpoints.main).profile.prompt_window(routine)

    def complete(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> str:
        def watch(text: str) -> None:
            self.look_up()
            if on_text and text:
                on_text(text)

        with self._endpoint(prompt) as endpoint:
            client = client_for(endpoint)
            self.name = endpoint.model
            # Three bytes a token, where four is usual, so that a cap holds for dense text too.
            read = estimate_tokens(prompt.system + prompt.user) * 4 // 3
            most = Usage(1, read, prompt.max_tokens, cache_write_tokens=read)
            room = self.reserve(most, client.profile.room_for(prompt))
            # The built-in model is always silent while it reads, which is no news.
            watcher = Watcher(watch, self.say, self.has_served_others) if self.endpoints else Watcher(watch)
            try:
                return client.complete(prompt, self.usage, watcher, room)
            except PromptTooLong:
                self._builtin_window = client.profile.prompt_window(prompt.routine)
                raise

    def entails(self, premise: str, claim: str) -> dict[str, float]:
        # Imported late, as only a run without a key needs its libraries.
        from research.llm.entailment.loading import classifier

        self.look_up()
        return classifier(settings.REDRAFT_ENTAILMENT_MODEL, self.say)(premise, claim)

    @contextmanager
    def _endpoint(self, prompt: Prompt) -> Iterator[Endpoint]:
        if self.endpoints:
            yield self.endpoints.fast if prompt.routine else self.endpoints.main
        else:
            with take_turn(settings.MODEL_DIR, settings.REDRAFT_LOCAL_MODEL, self.say) as endpoint:
                yield endpoint
