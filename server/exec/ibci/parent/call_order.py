"""Keeps the records of equal prompts in the order in which they were asked, because a replay relies on it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from ...traces.recorder import Recorder
from ...traces.records import Record


class CallOrder:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._numbers = count()
        self._open: dict[str, dict[int, tuple[int, Record] | None]] = {}
        """For each prompt, its unanswered calls, each with the next later call that has been answered."""

    @contextmanager
    def asking(self, prompt: str) -> Iterator[Callable[[Record], Record]]:
        """Yields the function to call when the recorder has added this call's record."""
        number, calls = next(self._numbers), self._open.setdefault(prompt, {})
        calls[number] = None

        def put_in_place(record: Record) -> Record:
            if later := calls[number]:
                self._recorder.move_before(record, later[1])
            for other, known in calls.items():
                if other < number and (known is None or number < known[0]):
                    calls[other] = number, record
            return record

        try:
            yield put_in_place
        finally:
            del calls[number]
            if not calls:
                del self._open[prompt]
