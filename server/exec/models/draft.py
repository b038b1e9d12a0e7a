"""A reply while it streams in."""

import time
from collections.abc import Callable

from ...analysis.messages import tr
from ...analysis.text import with_pairs_joined
from .provider import Activity, Listener, Reply

_REPORT_SECONDS = 1
_SHOW_SECONDS = 0.1
# The cost of showing a draft grows with its length, so a long draft is shown less often.
_SHOWN_CHARACTERS_PER_SECOND = 500_000


class Draft:
    def __init__(
        self,
        model: str,
        listener: Listener,
        clock: Callable[[], float] = time.monotonic,
        watcher: Callable[[str], None] | None = None,
    ) -> None:
        self.finish_reason: str | None = None
        self.refusal = ""
        self.prompt_tokens: int | None = None
        self.reply_tokens: int | None = None
        self._model, self._listener, self._clock = model, listener, clock
        self._pieces: list[str] = []
        self._reasoning: list[str] = []
        self._characters = 0
        self._reported = clock()
        self._watcher, self._shown = watcher, float("-inf")

    def add(self, text: str | None, reasoning: str | None) -> None:
        self._reasoning.append(reasoning or "")
        if text:
            self._pieces.append(text)
            self._characters += len(text)
            pause = max(_SHOW_SECONDS, self._characters / _SHOWN_CHARACTERS_PER_SECOND)
            if self._watcher and self._clock() - self._shown >= pause:
                self._shown = self._clock()
                self._watcher(self.reply().text)
        if (text or reasoning) and self._clock() - self._reported >= _REPORT_SECONDS:
            self._reported = self._clock()
            doing = (
                tr("{model} has written {count:,} characters", model=self._model, count=self._characters)
                if text
                else tr("{model} is thinking", model=self._model)
            )
            self._listener(Activity(doing))

    def reply(self) -> Reply:
        # JSON can put the two halves of an emoji into different events.
        text, reasoning = (with_pairs_joined("".join(pieces)) for pieces in (self._pieces, self._reasoning))
        return Reply(text, self.finish_reason, self.prompt_tokens, self.reply_tokens, reasoning)
