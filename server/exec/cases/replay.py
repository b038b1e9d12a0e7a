"""A journal that answers from a case, and a host that nobody watches."""

from collections import Counter, deque
from difflib import SequenceMatcher
from pathlib import Path
from typing import NoReturn

from ...analysis.config.model import Config
from ..host import Event, Host, Question
from ..run import CASE_ROOM
from ..traces.recorder import Halt, Recorder
from ..traces.records import Record
from ..traces.secrets import fits
from ..traces.showing import as_lines

_COMPARED = 50
_NOUNS = {"model": "prompt", "command": "command", "effect": "effect", "read": "input"}


class Changed(Halt):
    def __init__(self, message: str, expected: str, actual: str) -> None:
        super().__init__(message)
        self.expected = expected
        self.actual = actual


def _asked_text(asked: dict[str, object]) -> str:
    return "\n".join(f"[{name}]\n{as_lines(part)}" for name, part in asked.items())


class Replay(Recorder):
    is_replay = is_offline = True

    def __init__(self, records: list[Record], config: Config) -> None:
        super().__init__(CASE_ROOM, (), config)
        self._unused: dict[int, Record] = {}
        self._turns: dict[int, object] = {}
        self._by_key: dict[tuple[object, str], deque[Record]] = {}
        self._deeds: Counter[str] = Counter()
        for record in records:
            self._unused[id(record)], self._turns[id(record)] = record, self._turn(record)
            self._by_key.setdefault((self._turns[id(record)], self._key(record)), deque()).append(record)
        self._deeds.clear()

    def _turn(self, record: Record) -> object:
        """Commands and effects keep their order, with each read between them. Models answer in any."""
        if record.kind == "model" or not (record.subject or record.kind == "command"):
            return None
        child = record.site.child
        self._deeds[child] += record.kind != "read"
        return child, self._deeds[child]

    def _recorded(self, record: Record) -> Record | None:
        turn = self._turn(record)
        same = self._by_key.get((turn, self._key(record)), deque())
        while same:
            if id(found := same.popleft()) in self._unused:
                return found
        alike = (
            one for one in self._unused.values() if (one.kind, self._turns[id(one)]) == (record.kind, turn)
        )
        return next((one for one in alike if fits(one.asked, record.asked)), None)

    def _nearest(self, record: Record) -> Record | None:
        alike = [
            one for one in self._unused.values() if (one.kind, one.subject) == (record.kind, record.subject)
        ]
        alike = [one for one in alike if one.site.name == record.site.name] or alike
        words = _asked_text(record.asked).split()
        return max(
            alike[:_COMPARED],
            key=lambda one: SequenceMatcher(None, _asked_text(one.asked).split(), words).quick_ratio(),
            default=None,
        )

    def _instead_of(self, record: Record) -> Record:
        """For what the case does not hold."""
        nearest, noun = self._nearest(record), _NOUNS[record.kind]
        if nearest and fits(nearest.asked, record.asked):
            first = next(
                one for one in self._unused.values() if one.kind in ("command", "effect") or one is nearest
            )
            message = f"The {noun} of `{record.site.name}` has moved among the commands and writes."
            raise Changed(message, _asked_text(first.asked), _asked_text(nearest.asked))
        message = f"The {noun} of `{record.site.name}` {'has changed' if nearest else 'is not in the case'}."
        expected = _asked_text(nearest.asked) if nearest else ""
        raise Changed(message, expected, _asked_text(self.secrets.hidden(record.asked)))

    def recall(self, record: Record) -> bool:
        earlier = self._recorded(record) or self._instead_of(record)
        self._unused.pop(id(earlier), None)
        record.answer, record.reasoning, record.error = earlier.answer, earlier.reasoning, earlier.error
        record.expect, record.is_reused = earlier.expect, True
        return True

    def check_all_was_used(self) -> None:
        """To read less changes nothing that the case promises."""
        for record in self._unused.values():
            if record.kind != "read":
                message = f"The {_NOUNS[record.kind]} of `{record.site.name}` is gone."
                raise Changed(message, _asked_text(record.asked), "")


class ReplayHost:
    """In a live test, questions of trust and news of the models reach the user. Nothing else does."""

    def __init__(self, user: Host | None = None) -> None:
        self._user = user
        self._written: dict[Path, str] = {}

    def report(self, event: Event) -> None:
        if self._user:
            self._user.report(event)

    def warn(self, message: str) -> None:
        if self._user:
            self._user.warn(message)

    async def confirm(self, question: Question) -> bool:
        return question.kind == "step" or (self._user is not None and await self._user.confirm(question))

    def buffer(self, path: Path) -> str | None:
        return self._written.get(path)

    def write_buffer(self, path: Path, text: str) -> None:
        self._written[path] = text

    def output(self, text: str) -> None:
        """The journal has it."""

    async def before_side_effects(self) -> None:
        """A replay has none."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise AssertionError("A replay went round its journal.")

    ask_text = read_line = deliver = read_clipboard = write_clipboard = _refuse
