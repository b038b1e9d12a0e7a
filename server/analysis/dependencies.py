"""Records what an analysis reads from other files, to tell later whether the analysis is still valid."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import TypeVar, cast

from .cancellation import check_cancelled
from .errors import IntentlyError
from .interface import AnalysisInputs
from .project import Found, NoProject, Project
from .samples import Sample, SampleSources

T = TypeVar("T")


def _project(inputs: AnalysisInputs) -> Project:
    return inputs.project or NoProject()


def _sample_or_problem(inputs: AnalysisInputs, path: str) -> Sample | str:
    try:
        return inputs.samples.read(path)
    except IntentlyError as error:
        return str(error)


def _values(inputs: AnalysisInputs) -> AnalysisInputs:
    """The inputs without the parts that read files, which cannot be compared."""
    return replace(inputs, project=None, samples=SampleSources(inputs.samples.picked))


class Dependencies:
    """Stands between an analysis and its project and sample files, and keeps each read with its result."""

    def __init__(self, inputs: AnalysisInputs) -> None:
        self._inputs = inputs
        self._reads: dict[Hashable, tuple[Callable[[AnalysisInputs], object], object]] = {}

    def recording_inputs(self) -> AnalysisInputs:
        samples = SampleSources(self._inputs.samples.picked, self._read_sample)
        return replace(self._inputs, project=self._inputs.project and self, samples=samples)

    def revalidate(self, inputs: AnalysisInputs) -> bool:
        """Repeats every read with the new inputs. If no result differs, later reads use those inputs too."""
        if _values(inputs) != _values(self._inputs):
            return False
        for read, result in list(self._reads.values()):
            check_cancelled()
            if read(inputs) != result:
                return False
        self._inputs = inputs
        return True

    def _recorded(self, key: Hashable, read: Callable[[AnalysisInputs], T]) -> T:
        """Repeats the first result, so that one analysis never sees two states of a file."""
        _, result = self._reads.get(key) or self._reads.setdefault(key, (read, read(self._inputs)))
        return cast(T, result)

    def _read_sample(self, path: str) -> Sample:
        found = self._recorded(("sample", path), lambda inputs: _sample_or_problem(inputs, path))
        if isinstance(found, str):
            raise IntentlyError(found)
        return found

    def find(self, importer: str, dots: int, path: tuple[str, ...]) -> Found | None:
        key = "module", importer, dots, path
        return self._recorded(key, lambda inputs: _project(inputs).find(importer, dots, path))

    def names_in(self, importer: str, dots: int, path: tuple[str, ...]) -> list[str]:
        key = "package", importer, dots, path
        return list(self._recorded(key, lambda inputs: _project(inputs).names_in(importer, dots, path)))

    def pipeline_names(self) -> list[str]:
        return list(self._recorded("pipelines", lambda inputs: _project(inputs).pipeline_names()))
