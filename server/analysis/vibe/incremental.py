"""Parses a pipeline so that the next keystroke can reuse every step that it does not change."""

from ..diagnostics import Diagnostic
from ..lazy import locked_property
from ..lru_cache import LruCache
from ..yaml.layout import ItemLayout, Layout, lay_out
from ..yaml.parser import Document, parse
from .checks import Findings, check_pipeline
from .syntax.model import Pipeline
from .syntax.reader import read_pipeline

# A shorter text is parsed whole. That is as quick, and gives better advice on a syntax error.
LEAST_CHARACTERS = 5_000


class IncrementalPipeline:
    """Everything about a pipeline that depends only on its text."""

    def __init__(
        self, layout: Layout, earlier: "IncrementalPipeline | None" = None, is_edited: bool = False
    ) -> None:
        self.layout = layout
        self.text = layout.document.text
        self.is_edited = is_edited
        self.pipeline: Pipeline = read_pipeline(layout.document.root, earlier.pipeline if earlier else None)
        self._findings: Findings = earlier._findings if earlier else {}

    @locked_property
    def diagnostics(self) -> list[Diagnostic]:
        found, self._findings = check_pipeline(self.layout.document, self.pipeline, self._findings)
        return self.layout.shown(found)

    @locked_property
    def whole(self) -> tuple[Document, Pipeline]:
        """The document and the pipeline, with the offsets of the text instead of those of the layout."""
        if not isinstance(self.layout, ItemLayout):
            return self.layout.document, self.pipeline
        document = parse(self.text)
        return document, read_pipeline(document.root)

    def edited(self, text: str) -> "IncrementalPipeline":
        is_long = len(text) >= LEAST_CHARACTERS
        layout = lay_out(text, "actions", self.layout) if is_long else Layout(parse(text))
        return IncrementalPipeline(layout, self, is_edited=True)


# The editor, `intently check` and the list of workflows all share these, by the file's key.
_LAST = LruCache[IncrementalPipeline](files=4096)


def parse_pipeline(text: str, key: str, is_edited: bool = False) -> IncrementalPipeline:
    """Reuses as much as it can of the pipeline that was last remembered for the file."""
    last = _LAST.get(key)
    if last and last.text == text and (last.is_edited or not is_edited):
        return last
    if last and last.is_edited:
        return last.edited(text)
    if is_edited:
        return IncrementalPipeline(Layout(Document(""))).edited(text)
    return IncrementalPipeline(Layout(parse(text)))


def remember_pipeline(key: str, parsed: IncrementalPipeline) -> None:
    if key:
        _LAST.put(key, parsed)
