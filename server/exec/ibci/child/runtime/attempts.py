"""`llmexcept`: repeats a statement whose reply did not parse."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from .....analysis.ibci.catalogue.printing import printed
from .....analysis.messages import tr
from .....analysis.replies.hints import failure_note
from .....analysis.text import counted
from ...wire import Place
from .checkpoint import Checkpoint, Scope
from .exceptions import EXHAUSTED_ERROR, Failure, raised
from .intents import Live

Turn = tuple[Place, int | None, int]
"""Identifies a model call across attempts: its place, its item in a batch, and its number at that place."""


class Protection:
    """One run of a protected statement. Each attempt is a `with` block."""

    def __init__(self, handlers: "Handlers", scope: Scope, line: int, kind: str) -> None:
        self.line = line
        self.kind = kind
        self.limit = max(handlers.limit, 1)
        self.attempts = 0
        self.failure: Failure | None = None
        self.hint = ""
        self.parser_hint = ""
        self.calls: Counter[tuple[Place, int | None]] = Counter()
        self.notes: dict[Turn | None, str] = {}
        """Tells the call that failed in the last attempt what was wrong."""
        self._handlers = handlers
        self.checkpoint = Checkpoint(scope, handlers.has_snapshots)
        self._context = handlers.live.context

    def __enter__(self) -> None:
        self.attempts += 1
        self.calls.clear()
        self.failure = None
        self._handlers.attempting.append(self)

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        self._handlers.attempting.pop()
        if isinstance(error, Failure):
            self.failure, self.hint, self.parser_hint = error, "", error.hint
        return self.failure is not None

    def retry(self, hint: object = "") -> None:
        self.hint = printed(hint)
        self.roll_back()

    def roll_back(self) -> None:
        self.checkpoint.roll_back()
        self._handlers.live.context = self._context


class Handlers:
    def __init__(self, live: Live) -> None:
        self.live = live
        self.limit = 3
        self.has_snapshots = False
        """Whether a class defines `__snapshot__`."""
        self.item: int | None = None
        """The index of the item that a batch is running."""
        self.next_hint = ""
        """The hint that a `retry` outside any handler left for the next call."""
        self.attempting: list[Protection] = []
        self.open: list[Protection] = []
        """The unfinished protected statements, including those whose handler is running."""

    def protect(self, scope: Scope, line: int, kind: str) -> Iterator[Protection]:
        """Yields once for each attempt. The compiled loop ends after the first attempt that succeeds."""
        protection = Protection(self, scope, line, kind)
        self.open.append(protection)
        try:
            while True:
                yield protection
                assert protection.failure
                if protection.attempts >= protection.limit:
                    tried = counted(protection.attempts, "attempt")
                    message = tr(
                        "No retry is left after {tried}. {failure}", tried=tried, failure=protection.failure
                    )
                    raise raised(
                        EXHAUSTED_ERROR,
                        message,
                        raw_response=protection.failure.raw,
                        max_retry=protection.limit,
                    )
                protection.roll_back()
        finally:
            self.open.remove(protection)

    def retry(self, hint: object = "") -> None:
        self.next_hint = printed(hint)

    def take_hint(self, own: str) -> str:
        """Returns the hint for the next call. `own` is the retry section of an llm function."""
        waiting, self.next_hint = self.next_hint, ""
        repeated = [protection for protection in reversed(self.attempting) if protection.attempts > 1]
        given = [protection.hint for protection in repeated]
        fallbacks = [own, repeated[0].parser_hint] if repeated else []
        return next(filter(None, [*given, waiting, *fallbacks]), "")

    def next_call(self, place: Place) -> tuple[Turn | None, str]:
        """Counts a model call. Returns its turn, and the note about its last reply if that one failed."""
        if not self.attempting:
            return None, ""
        protection = self.attempting[-1]
        protection.calls[place, self.item] += 1
        turn = place, self.item, protection.calls[place, self.item]
        return turn, protection.notes.pop(turn, "")

    def remember(self, turn: Turn | None, reply: str, fault: str) -> None:
        if self.attempting:
            self.attempting[-1].notes = {turn: failure_note(reply, fault)}

    def fail(self, message: str, raw: str, hint: str = "") -> None:
        """Ends the innermost attempt, if there is one."""
        if self.attempting:
            raise Failure(message, raw, hint)

    @contextmanager
    def suspended(self) -> Iterator[None]:
        attempting, self.attempting = self.attempting, []
        try:
            yield
        finally:
            self.attempting = attempting
