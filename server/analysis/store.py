"""The one analysis of each file's current text, which all requests share."""

from dataclasses import dataclass
from threading import Lock

from .cancellation import holding
from .dependencies import Dependencies
from .interface import Analysis, AnalysisInputs
from .languages import analyse
from .lru_cache import LruCache

_CLOSED_FILES = 256
_UNRELATED_FILES = 50_000


@dataclass(frozen=True)
class _Stored:
    text: str
    dependencies: Dependencies
    analysis: Analysis | None


class _Slot:
    def __init__(self) -> None:
        self.lock = Lock()
        self.stored: _Stored | None = None


class AnalysisStore:
    """Keeps an analysis until the text, the inputs, or a file that the analysis has read changes.

    It checks for such a change at every use, because many editors do not report changes on disk.
    """

    def __init__(self) -> None:
        self._open: dict[str, _Slot] = {}
        self._closed = LruCache[_Slot](_CLOSED_FILES)
        self._unrelated = LruCache[int](_UNRELATED_FILES)
        """The hashes of closed files that turned out to be in none of our languages."""

    def open(self, key: str) -> None:
        """Keeps the file's analysis until `close`, however many other files are analysed."""
        self._open.setdefault(key, _Slot())

    def close(self, key: str) -> None:
        self._open.pop(key, None)

    def analysis(self, text: str, inputs: AnalysisInputs) -> Analysis | None:
        """Returns None for a file that is in none of our languages."""
        if inputs.is_draft:
            return analyse(text, inputs)
        if slot := self._open.get(inputs.key):
            return self._current(slot, text, inputs)
        fingerprint = hash((text, inputs.location))
        if self._unrelated.get(inputs.key) == fingerprint:
            return None
        slot = self._closed.get(inputs.key) or _Slot()
        if analysis := self._current(slot, text, inputs):
            self._closed.put(inputs.key, slot)
        else:
            self._unrelated.put(inputs.key, fingerprint)
        return analysis

    def _current(self, slot: _Slot, text: str, inputs: AnalysisInputs) -> Analysis | None:
        with holding(slot.lock):
            stored = slot.stored
            if not (stored and stored.text == text and stored.dependencies.revalidate(inputs)):
                dependencies = Dependencies(inputs)
                stored = _Stored(text, dependencies, analyse(text, dependencies.recording_inputs()))
                slot.stored = stored
            return stored.analysis
