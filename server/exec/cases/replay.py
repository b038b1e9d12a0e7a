"""A recorder that answers from a case, and a host that shows nothing."""

from collections import Counter, deque
from collections.abc import Container
from difflib import SequenceMatcher, unified_diff
from pathlib import Path
from typing import NoReturn

from ...analysis.config.model import Config
from ...analysis.messages import tr
from ...analysis.text import quoted
from ...analysis.vibe.regex import compile_regex
from ..host import Event, Host, Question
from ..library.library import Library
from ..run import CASE_CAPACITY, Run
from ..system.threads import in_thread
from ..traces.marks import fits, storable
from ..traces.recorder import Recorder, RunAborted, key_of
from ..traces.records import SAVE, Record
from ..traces.rendering import as_lines
from .case import Case
from .matching import all_identities, identities_for, identity_of, matches

_COMPARED = 50
_NOUNS = {"model": tr("prompt"), "command": tr("command"), "effect": tr("effect"), "read": tr("input")}


class ReplayMismatch(RunAborted):
    def __init__(self, message: str, expected: str, actual: str) -> None:
        super().__init__(message)
        self.expected = expected
        self.actual = actual

    @property
    def details(self) -> str:
        return str(self) + "\n" + diff_of(self.expected, self.actual)


def diff_of(expected: str, actual: str) -> str:
    recorded, now = (text.split("\n") if text else [] for text in (expected, actual))
    changes = list(unified_diff(recorded, now, lineterm=""))[2:]
    return tr("--- recorded\n+++ now\n{changes}", changes="\n".join(changes)) if changes else ""


class UnmetExpectation(RunAborted):
    pass


def _subject_of(record: Record) -> str:
    return tr("The {kind} of `{name}`", kind=_NOUNS[record.kind], name=record.site.name)


def _asked_text(asked: dict[str, object]) -> str:
    return "\n".join(f"[{name}]\n{as_lines(part)}" for name, part in sorted(asked.items()))


class Replay(Recorder):
    is_replay = is_offline = True

    def __init__(self, records: list[Record], config: Config) -> None:
        super().__init__(CASE_CAPACITY, config)
        self._unused: dict[int, Record] = {}
        self._turns: dict[int, object] = {}
        self._by_key: dict[tuple[object, str], deque[Record]] = {}
        self._effect_counts: Counter[str] = Counter()
        for record in records:
            turn = self._turn(record)
            self._unused[id(record)], self._turns[id(record)] = record, turn
            self._by_key.setdefault((turn, key_of(record.kind, identity_of(record))), deque()).append(record)
        self._effect_counts.clear()

    def _turn(self, record: Record) -> object:
        """Commands and effects must keep their order, and a read must stay between the same two of them.

        Model calls and inputs may come in any order, so they have no turn. Nor has `save`, which writes
        its files in the order in which the replies arrive.
        """
        has_no_subject = not record.subject and record.kind != "command"
        if record.kind == "model" or record.subject == SAVE or has_no_subject:
            return None
        child = record.site.child
        self._effect_counts[child] += record.kind != "read"
        return child, self._effect_counts[child]

    def _recorded(self, record: Record) -> Record | None:
        turn = self._turn(record)
        for identity in all_identities(record):
            same = self._by_key.get((turn, key_of(record.kind, identity)))
            while same:
                if id(found := same.popleft()) in self._unused:
                    return found
        # A record from which a key was removed has another lookup key.
        alike = (
            one for one in self._unused.values() if (one.kind, self._turns[id(one)]) == (record.kind, turn)
        )
        return next((one for one in alike if matches(one, record)), None)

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

    def _when_missing(self, record: Record) -> Record:
        """Handles a request that the case does not hold."""
        nearest, subject = self._nearest(record), _subject_of(record)
        if nearest is None:
            raise ReplayMismatch(
                tr("{subject} is not in the case.", subject=subject), "", _asked_text(record.asked)
            )
        if matches(nearest, record):
            first = next(
                one for one in self._unused.values() if one.kind in ("command", "effect") or one is nearest
            )
            message = tr("{subject} has moved among the commands and writes.", subject=subject)
            raise ReplayMismatch(message, _asked_text(first.asked), _asked_text(nearest.asked))
        actual = storable(identities_for(record, nearest)[0], self.secrets)
        raise ReplayMismatch(
            tr("{subject} has changed.", subject=subject),
            _asked_text(identity_of(nearest)),
            _asked_text(actual),
        )

    def recall(self, record: Record) -> bool:
        earlier = self._recorded(record) or self._when_missing(record)
        self._unused.pop(id(earlier), None)
        record.answer, record.reasoning = earlier.answer, earlier.reasoning
        record.error, record.error_code = earlier.error, earlier.error_code
        record.expect, record.is_version1, record.is_reused = earlier.expect, earlier.is_version1, True
        return True

    async def result_of(self, run: Run) -> str:
        approval = await in_thread(run.entry.approval)
        approval.waive()  # A replay performs no effect, so it needs no approval.
        self.add_output(await run.through(self, approval, ReplayHost()))
        return "".join(self.printed)

    def check_against(self, case: Case, result: str, exit_code: int) -> None:
        """Raises if the ended run differs from the case."""
        self._check_all_was_used()
        self._check_expectations()
        if not fits(case.result, result):
            raise ReplayMismatch(tr("The result has changed."), case.result, storable(result, self.secrets))
        if exit_code != case.exit_code:
            raise ReplayMismatch(tr("The exit code has changed."), str(case.exit_code), str(exit_code))

    def _check_expectations(self) -> None:
        for record in self.records:
            value = record.answer if record.value is None else record.value
            if record.expect is not None and not compile_regex(record.expect)(value or ""):
                raise UnmetExpectation(
                    tr(
                        "The recorded reply of `{name}` gives {value}, which does not match `expect: "
                        "{expect}`. Improve the prompt, or correct `expect`.",
                        name=record.site.name,
                        value=quoted(value or "", 200),
                        expect=record.expect,
                    )
                )

    def _check_all_was_used(self) -> None:
        """An unused read is allowed, because reading less changes nothing that the case promises."""
        for record in self._unused.values():
            if record.kind != "read":
                message = tr("{subject} is gone.", subject=_subject_of(record))
                raise ReplayMismatch(message, _asked_text(record.asked), "")


class ReplayHost:
    """In a live test, only requests for approval and the models' progress reach the user."""

    def __init__(self, user: Host | None = None) -> None:
        self._user = user
        self.editor_models = user.editor_models if user else None
        self.installs_engine = user is not None and user.installs_engine
        self._written: dict[Path, str] = {}

    def report(self, event: Event) -> None:
        if self._user:
            self._user.report(event)

    def warn(self, message: str) -> None:
        if self._user:
            self._user.warn(message)

    async def offer_download(self, question: str, detail: str) -> bool:
        return self._user is not None and await self._user.offer_download(question, detail)

    async def confirm(self, question: Question) -> bool:
        return question.kind == "step" or (self._user is not None and await self._user.confirm(question))

    def buffer(self, path: Path) -> str | None:
        return self._written.get(path)

    def write_buffer(self, path: Path, text: str) -> None:
        self._written[path] = text

    def output(self, text: str) -> None:
        """The recorder already has the output."""

    async def before_side_effects(self, sources: Container[str]) -> None:
        """A replay has no side effects."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise AssertionError("An effect did not pass through `EffectRunner.perform`.")

    ask_text = read_line = deliver = read_clipboard = write_clipboard = _refuse


async def run_of(case: Case, library: Library) -> Run:
    return await in_thread(lambda: Run.of(case.target, library.seen_from(Path(case.target.directory))))


async def verify(case: Case, run: Run, config: Config) -> None:
    """Replays the case, and raises if anything differs."""
    recorder = Replay(case.records, config)
    recorder.check_against(case, await recorder.result_of(run), run.exit_code)
