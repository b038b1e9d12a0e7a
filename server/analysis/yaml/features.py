"""The language features that pipelines and the config share."""

from collections.abc import Iterator

from ..cancellation import check_cancelled
from ..features import LanguageFeatures
from ..text import LINE_END, Span
from .layout import Layout
from .nodes import Mapping, Node, Scalar, Sequence
from .parser import Document


def _children(node: Node) -> list[Node]:
    if isinstance(node, Mapping):
        return [entry.value for entry in node.entries]
    return list(node.items) if isinstance(node, Sequence) else []


def _nodes(roots: list[Node]) -> Iterator[Node]:
    """Each once, however many aliases name it."""
    seen, waiting = set(roots), list(roots)
    for node in waiting:
        check_cancelled()
        yield node
        for child in _children(node):
            if child not in seen:
                seen.add(child)
                waiting.append(child)


def extent(text: str, node: Node) -> Span:
    """Up to its last character. The parser's own span takes in the blank lines and comments after it."""
    last = node
    while text[last.span.end - 1 : last.span.end] not in ("]", "}"):
        children = _children(last)
        # An alias leads back to an earlier place.
        if not children or children[-1].span.start < last.span.start:
            break
        last = children[-1]
    return Span(node.span.start, node.span.start + len(text[node.span.start : last.span.end].rstrip()))


def texts_in(layout: Layout) -> list[Span]:
    text, spans = layout.document.text, []
    for scalar in (node for node in _nodes(layout.document.roots) if isinstance(node, Scalar)):
        span = layout.outward(scalar.span)
        end = span.start + len(span.of(text).rstrip())
        header = LINE_END.search(text, span.start) if scalar.style in ("|", ">") else None
        spans.append(Span(min(header.start(), end) if header else span.start, end))
    return spans


class YamlFeatures(LanguageFeatures):
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.text = layout.document.text

    @property
    def document(self) -> Document:
        """At the text's own offsets."""
        return self._layout.document

    def folds(self) -> list[Span]:
        folds = []
        for node in _nodes(self.document.roots):
            for entry in node.entries if isinstance(node, Mapping) else ():
                folds.append(Span(entry.key.span.start, extent(self.text, entry.value).end))
            folds += [extent(self.text, item) for item in node.items] if isinstance(node, Sequence) else []
        return folds

    def texts(self) -> list[Span]:
        return texts_in(self._layout)
