"""A pipeline file, as an editor or `intently check` sees it."""

from ..diagnostics import Diagnostic
from ..interface import AnalysisInputs, Completion, Hover
from ..lazy import cached_property
from ..yaml.cursor import starts_a_value
from .ide.completion import complete
from .ide.features import PipelineFeatures
from .ide.hover import Hovers
from .incremental import IncrementalPipeline


class PipelineAnalysis:
    def __init__(self, parsed: IncrementalPipeline, inputs: AnalysisInputs) -> None:
        self._parsed = parsed
        self._inputs = inputs
        self.pipeline = parsed.pipeline

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return self._parsed.diagnostics

    @property
    def title(self) -> object:
        return self.pipeline.name.value, self._parsed.layout.outward(self.pipeline.name.span)

    @cached_property
    def features(self) -> PipelineFeatures:
        return PipelineFeatures(self._parsed, self._inputs)

    def depends_on(self, key: str) -> bool:
        return self.features.samples.depends_on(key)

    def opens_completion(self, offset: int) -> bool:
        return starts_a_value(self._parsed.text, offset)

    def complete(self, offset: int) -> list[Completion]:
        return complete(self._parsed, offset)

    def hover(self, offset: int) -> Hover | None:
        return Hovers(self._parsed, self._inputs, self.features.previewer_of(self.pipeline)).at(offset)

    def signature(self, offset: int) -> None:
        """A pipeline has no calls with arguments in parentheses."""
