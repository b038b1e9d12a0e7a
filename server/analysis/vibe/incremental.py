"""A pipeline's text, read so that the next keystroke can reuse all steps but the one that it changes."""

from ..diagnostics import Diagnostic
from ..lazy import cached_property
from ..lru_cache import LruCache
from ..yaml.layout import ItemLayout, Layout, lay_out
from ..yaml.parser import Document, parse
from .checks import Findings, check_pipeline
from .syntax.model import Pipeline
from .syntax.reader import read_pipeline

# Below this, to parse the whole is as quick, and its advice on a syntax error sees more.
LEAST_CHARACTERS = 5_000


class IncrementalPipeline:
    def __init__(self, layout: Layout, earlier: "IncrementalPipeline | None" = None) -> None:
        self.layout = layout
        self.text = layout.document.text
        self.pipeline: Pipeline = read_pipeline(layout.document.root, earlier.pipeline if earlier else None)
        self._findings: Findings = earlier._findings if earlier else {}

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        found, self._findings = check_pipeline(self.layout.document, self.pipeline, self._findings)
        return self.layout.shown(found)

    @cached_property
    def whole(self) -> tuple[Document, Pipeline]:
        """At the text's own offsets."""
        if not isinstance(self.layout, ItemLayout):
            return self.layout.document, self.pipeline
        document = parse(self.text)
        return document, read_pipeline(document.root)

    def edited(self, text: str) -> "IncrementalPipeline":
        is_long = len(text) >= LEAST_CHARACTERS
        return IncrementalPipeline(
            lay_out(text, "actions", self.layout) if is_long else Layout(parse(text)), self
        )


_LAST = LruCache[IncrementalPipeline]()


def incremental_pipeline(text: str, key: str) -> IncrementalPipeline:
    """For a file that is being edited."""
    last = _LAST.get(key) or IncrementalPipeline(Layout(Document("")))
    reading = last if last.text == text and text else last.edited(text)
    _LAST.put(key, reading)
    return reading
