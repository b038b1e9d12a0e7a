"""Text to tree, through libyaml's events. It always gives a document, however broken the text."""

import re
from dataclasses import dataclass, field, replace
from itertools import count

import yaml

from ..cancellation import check_cancelled
from ..diagnostics import Diagnostic, FileCode, Report
from ..messages import tr
from ..text import MAX_SOURCE_BYTES, LineIndex, Span, is_too_large
from .codes import YamlCode
from .nodes import Mapping, MappingEntry, Node, Scalar, Sequence
from .recovery import Repair, TooDeep, mend
from .source import Source
from .tabs import without_idle_tabs

MAX_DEPTH = 100
MAX_ALIASED_NODES = 200_000

_TOO_DEEP = tr("This is nested more than {limit} levels deep.", limit=MAX_DEPTH)
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
# libyaml follows YAML 1.1, which ends a line at these, and it does not count a BOM.
_MISREAD = "\x85\u2028\u2029\ufeff"


class _PastLimit(Exception):
    def __init__(self, span: Span, message: str) -> None:
        self.span = span
        self.message = message


@dataclass
class Document:
    text: str
    roots: list[Node] = field(default_factory=list)
    problems: list[Diagnostic] = field(default_factory=list)
    repairs: list[Repair] = field(default_factory=list)

    @property
    def root(self) -> Node | None:
        return self.roots[0] if self.roots else None

    def without_echoes(self, found: list[Diagnostic]) -> list[Diagnostic]:
        """The document's own problems, and those of `found` that a syntax error does not explain."""
        if self.repairs:
            index = LineIndex(self.text)
            broken_lines = {index.line_of(repair.span.start) for repair in self.repairs}
            lost = " ".join(repair.lost.of(self.text) for repair in self.repairs if repair.lost)
            lost_words = set(re.findall(r"\w+", lost))
            found = [
                diagnostic
                for diagnostic in found
                if diagnostic.severity == "error"
                and diagnostic.code is not YamlCode.MISSING_KEY
                and index.line_of(diagnostic.span.start) not in broken_lines
                and diagnostic.span.of(self.text).strip("{}") not in lost_words
            ]
        return sorted([*self.problems, *found], key=lambda diagnostic: diagnostic.span)


class _Builder:
    def __init__(self, source: Source, report: Report) -> None:
        self._source = source
        self._report = report
        self._parser = yaml.CBaseLoader(source.text)
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._nodes = 0
        self._aliased_nodes = 0

    def roots(self) -> list[Node]:
        roots = []
        while event := self._parser.get_event():
            if isinstance(event, yaml.DocumentStartEvent):
                roots.append(self._node(self._next(), 0))
        return roots

    def _next(self) -> yaml.Event:
        event = self._parser.get_event()
        assert event is not None
        return event

    def _span(self, first: yaml.Event, last: yaml.Event) -> Span:
        assert first.start_mark and last.end_mark
        return self._source.original_span(first.start_mark.index, last.end_mark.index)

    def _node(self, event: yaml.Event, depth: int) -> Node:
        if isinstance(event, yaml.AliasEvent):
            return self._aliased(event)
        nodes_before = self._nodes
        self._nodes += 1
        node = self._scalar(event) if isinstance(event, yaml.ScalarEvent) else self._collection(event, depth)
        if isinstance(event, yaml.NodeEvent) and event.anchor:
            self._anchors[event.anchor] = node, self._nodes - nodes_before
        return node

    def _aliased(self, event: yaml.AliasEvent) -> Node:
        span = self._span(event, event)
        if event.anchor not in self._anchors:
            message = tr(
                "No anchor `&{anchor}` comes before this alias. If it is text, put it in quotes.",
                anchor=event.anchor,
            )
            self._report.add(YamlCode.YAML_SYNTAX, span, message)
            return Scalar(f"*{event.anchor}", span)
        node, size = self._anchors[event.anchor]
        self._nodes += size
        self._aliased_nodes += size
        if self._aliased_nodes > MAX_ALIASED_NODES:
            raise _PastLimit(
                span,
                tr(
                    "Aliases expand to more than {limit:,} values. Use fewer.",
                    limit=MAX_ALIASED_NODES,
                ),
            )
        return node

    def _scalar(self, event: yaml.ScalarEvent) -> Scalar:
        assert event.start_mark and event.end_mark
        value = event.value.translate(self._source.stand_ins) if self._source.stand_ins else event.value
        origin = (self._source, event.start_mark.index, event.end_mark.index)
        is_text = event.tag == "tag:yaml.org,2002:str"
        return Scalar(value, self._span(event, event), event.style or "", is_text, origin)

    def _collection(self, start: yaml.Event, depth: int) -> Node:
        if depth >= MAX_DEPTH:
            raise _PastLimit(self._span(start, start), _TOO_DEEP)
        check_cancelled()
        children = []
        while not isinstance(event := self._next(), yaml.CollectionEndEvent):
            children.append(self._node(event, depth + 1))
        if not isinstance(start, yaml.MappingStartEvent):
            return Sequence(children, self._span(start, event))
        entries = [MappingEntry(key, value) for key, value in zip(children[::2], children[1::2], strict=True)]
        seen = set()
        for entry in entries:
            if entry.name and entry.name in seen:
                self._report.add(
                    YamlCode.DUPLICATE_KEY,
                    entry.key.span,
                    tr("`{name}` is repeated. Keep one.", name=entry.name),
                )
            seen.add(entry.name)
        return Mapping(entries, self._span(start, event), bool(start.flow_style))


def _readable(text: str, report: Report) -> Source:
    """Hides what libyaml would refuse or miscount, keeping every offset."""
    if found := _FORBIDDEN.search(text):
        point = ord(found[0])
        message = tr(
            'YAML does not allow U+{point:04X} here. Remove it, or write "\\u{point:04X}" in double quotes.',
            point=point,
        )
        report.add(YamlCode.YAML_SYNTAX, Span(*found.span()), message)
        text = _FORBIDDEN.sub("\ufffd", text)
    if text.startswith("\ufeff"):
        text = "\n" + text[1:]
    unused = (chr(point) for point in count(0xF0000) if chr(point) not in text)
    stand_ins = {}
    for character in _MISREAD:
        if character in text:
            stand_in = next(unused)
            stand_ins[ord(stand_in)] = character
            text = text.replace(character, stand_in)
    return Source(without_idle_tabs(text), stand_ins=stand_ins)


def is_well_formed(text: str) -> bool:
    try:
        yaml.CBaseLoader(_readable(text, Report()).text).raw_parse()
    except yaml.YAMLError:
        return False
    return True


def parse(text: str, moved: tuple[int, int] | None = None) -> Document:
    """`moved` shifts the nodes, as `Source` says."""
    report = Report()
    roots: list[Node] = []
    repairs: list[Repair] = []
    try:
        if is_too_large(text):
            raise _PastLimit(
                Span(0, 1),
                tr(
                    "The file is larger than {limit:,} bytes. Make it smaller.",
                    limit=MAX_SOURCE_BYTES,
                ),
            )
        source, repairs = mend(_readable(text, report))
        roots = _Builder(replace(source, moved=moved), report).roots()
    except TooDeep:
        report.add(FileCode.UNREADABLE, Span(0, 1), _TOO_DEEP)
    except _PastLimit as limit:
        report.add(FileCode.UNREADABLE, limit.span, limit.message)
    for repair in repairs:
        report.add(YamlCode.YAML_SYNTAX, repair.span, repair.message)
    return Document(text, roots, report.in_order(), repairs)


def parse_data(text: str) -> Node | None:
    """For a run's data, which is never mended: the one document, or None if the text is not just that."""
    report = Report()
    try:
        roots = _Builder(_readable(text, report), report).roots()
    except (yaml.YAMLError, _PastLimit):
        return None
    if report.in_order() or len(roots) > 1:
        return None
    return roots[0] if roots else Scalar("", Span(0, 0))
