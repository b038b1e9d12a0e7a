"""The lexer's modes for prompt text: behaviours, intent lines and llm bodies."""

import re
from dataclasses import dataclass
from typing import Literal

from ...cancellation import check_cancelled
from ...diagnostics import Severity
from ...messages import tr
from ...text import Span
from ..codes import IbciCode
from .nodes import Attribute, Behaviour, Constant, Expression, Intent, Name, Section, Subscript, Template

QUOTED = re.compile(r"""\"(?:[^"\\\n]|\\[^\n])*"|'(?:[^'\\\n]|\\[^\n])*'""")
BEHAVIOUR_OPENER = re.compile(r"@([^\W\d_]*)~")
MARKERS: dict[str, Literal["system", "user", "retry"]] = {
    "__sys__": "system",
    "__user__": "user",
    "__llmretry__": "retry",
    "__retry__": "retry",
}

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "\\": "\\", '"': '"', "'": "'", "\n": ""}
_WORD = re.compile(r"\w*")
_NAME = re.compile(r"[^\W\d]\w*")
_MAX_INDEX_DEPTH = 20
_INDEX = re.compile(
    r"""[ \t]*(?:(?P<digits>[0-9]{1,18})|(?P<text>"[^"\n]*"|'[^'\n]*')|(?P<name>[^\W\d]\w*))"""
)
_INDEX_END = re.compile(r"[ \t]*\]")
_BAD_INDEX = re.compile(r"\[[^\]\n~]*\]|\[")
_BEHAVIOUR_SIGN = re.compile(r"""\\[~$]|[~$"']""")
_NEXT_OPENER = re.compile(r"[\s(=,:\[]@[^\W\d_]*\Z")
_INTENT_HEAD = re.compile(r"(@[!+-]?)[ \t]*(?:#([^\W\d]\w*))?")
_INTENT_SIGN = re.compile(r"""[$"']""")
_LLM_NAME = re.compile(r"\$((?:[^\W\d_]|_(?!_))\w*)")
_LLM_HEADER = re.compile(r"[ \t]*llm[ \t]+(?:func[ \t]+)?\w+[ \t]*\(.*\).*:[ \t]*")
_LOOKS_LIKE_CODE = re.compile(
    r"(?:func|class|llm|import|from)\s+[\w.]+\s*(?:[(:]|import|$)|(?:if|for|while|try)\b.*:$|[#@]"
    r"|(?:[\w.\[\], ]+\s)?[\w.]+\s*=[^=]|[\w.]+\(.*\)$"
)


@dataclass(frozen=True)
class Fault:
    code: IbciCode
    span: Span
    message: str
    severity: Severity = "error"
    lacks_colon: bool = False
    """Whether a `:` right after the span would correct the line."""


def unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), text, flags=re.DOTALL)


class PromptReader:
    """Reads `text` at absolute offsets, and gives nodes whose offsets count from `base`."""

    def __init__(self, text: str, base: int, faults: list[Fault]) -> None:
        self._text = text
        self._base = base
        self._faults = faults

    def _span(self, start: int, end: int) -> tuple[int, int]:
        return start - self._base, end - self._base

    def _fault(self, code: IbciCode, start: int, end: int, message: str) -> None:
        self._faults.append(Fault(code, Span(*self._span(start, end)), message))

    def line_end(self, at: int) -> int:
        found = self._text.find("\n", at)
        return found if found >= 0 else len(self._text)

    def _interpolation(self, dollar: int, limit: int) -> tuple[Expression, int]:
        word = _WORD.match(self._text, dollar + 1, limit)
        assert word
        name = Name(*self._span(dollar, word.end()), word[0])
        return self._chain(name, word.end(), limit) if word[0] else (name, word.end())

    def _chain(self, value: Expression, at: int, limit: int, depth: int = 0) -> tuple[Expression, int]:
        text = self._text
        while at < limit:
            if text[at] == "." and (member := _NAME.match(text, at + 1, limit)):
                at = member.end()
                value = Attribute(
                    value.start, at - self._base, value, Name(*self._span(*member.span()), member[0])
                )
            elif text[at] != "[":
                break
            elif depth < _MAX_INDEX_DEPTH and (index := self._index(at + 1, limit, depth + 1)):
                at = index[1]
                value = Subscript(value.start, at - self._base, value, index[0])
            else:
                bad = _BAD_INDEX.match(text, at, limit)
                assert bad
                message = tr(
                    "An index in a prompt is digits, a quoted key or a name, and then `]`. "
                    "Compute anything else in a variable first. If the `[` is text, put a space before it."
                )
                self._fault(IbciCode.LEX_003, at, bad.end(), message)
                return value, bad.end()
        return value, at

    def _index(self, at: int, limit: int, depth: int) -> tuple[Expression, int] | None:
        found = _INDEX.match(self._text, at, limit)
        if found is None or found.lastgroup is None:
            return None
        word, span = found[found.lastgroup], self._span(*found.span(found.lastgroup))
        first = (
            Name(*span, word)
            if found["name"]
            else Constant(*span, int(word) if found["digits"] else word[1:-1])
        )
        index, at = self._chain(first, found.end(), limit, depth)
        closer = _INDEX_END.match(self._text, at, limit)
        return (index, closer.end()) if closer else None

    def behaviour(self, opener: re.Match[str]) -> tuple[Behaviour, int]:
        fault_count, line_end = len(self._faults), self.line_end(opener.end())
        parts, closer = self._behaviour_parts(opener.end(), len(self._text))
        # Otherwise an unclosed behaviour would end at the `~` that opens the next one.
        if closer is None or (
            closer > line_end and _NEXT_OPENER.search(self._text, max(closer - 40, line_end), closer)
        ):
            del self._faults[fault_count:]
            self._fault(
                IbciCode.LEX_006, *opener.span(), tr("This behaviour is not closed. End its text with `~`.")
            )
            parts, _ = self._behaviour_parts(opener.end(), line_end)
            closer = end = line_end
        else:
            end = closer + 1
        template = Template(*self._span(opener.end(), closer), parts)
        return Behaviour(*self._span(opener.start(), end), opener[1], template), end

    def _behaviour_parts(self, at: int, limit: int) -> tuple[list[str | Expression], int | None]:
        text, quote_end = self._text, 0
        parts: list[str | Expression] = []
        while sign := _BEHAVIOUR_SIGN.search(text, at, limit):
            check_cancelled()
            parts.append(text[at : sign.start()])
            at = sign.end()
            if sign[0] == "~" and at > quote_end:
                return parts, sign.start()
            if sign[0] == "$":
                value, at = self._interpolation(sign.start(), limit)
                parts.append(value)
                continue
            parts.append(sign[0][-1])
            if sign[0] in "\"'" and at > quote_end and (run := QUOTED.match(text, sign.start(), limit)):
                quote_end = run.end()
        return [*parts, text[at:limit]], None

    def intent(self, start: int) -> tuple[Intent, int]:
        text, end = self._text, self.line_end(start)
        head = _INTENT_HEAD.match(text, start, end)
        assert head
        at = end if head[1] == "@-" and (head[2] or text.startswith("#", head.end())) else head.end()
        parts: list[str | Expression] = []
        while sign := _INTENT_SIGN.search(text, at, end):
            parts.append(text[at : sign.start()])
            if sign[0] == "$":
                value, at = self._interpolation(sign.start(), end)
                parts.append(value)
            elif run := QUOTED.match(text, sign.start(), end):
                parts.append(unescaped(run[0][1:-1]))
                at = run.end()
            else:
                parts.append(sign[0])
                at = sign.end()
        template = Template(*self._span(head.end(), end), [*parts, text[at:end]])
        operator: Literal["@", "@!", "@+", "@-"] = head[1]  # type: ignore[assignment]
        return Intent(
            *self._span(start, start + len(text[start:end].rstrip())), operator, head[2], template
        ), end

    def llm_body(self, header: Span, at: int, indent: int) -> tuple[list[Section], int]:
        """`at` is the end of the header's line. The returned offset is the end of the last line."""
        lines, end = self._body_lines(header, at, indent)
        sections: list[Section] = []
        is_after_marker = False
        for line in lines:
            check_cancelled()
            word = line.of(self._text).strip()
            start, stop = self._span(line.start, line.end)
            if word in MARKERS:
                sections.append(Section(start, stop, MARKERS[word], Template(stop, stop, [])))
            elif sections:
                sections[-1].end = sections[-1].template.end = stop
                sections[-1].template.parts += self._llm_line(line) if word or not is_after_marker else []
            elif word:
                first = line.start + line.of(self._text).index(word)
                message = tr(
                    "This text is not in a section. Put `__sys__` or `__user__` on a line before it."
                )
                self._fault(IbciCode.PAR_002, first, first + len(word), message)
                sections.append(Section(start, stop, "user", Template(start, stop, self._llm_line(line))))
            is_after_marker = word in MARKERS
        return sections, end

    def _body_lines(self, header: Span, at: int, indent: int) -> tuple[list[Span], int]:
        text, lines, end = self._text, list[Span](), at
        while end < len(text):
            check_cancelled()
            line = Span(end + 1, self.line_end(end + 1))
            if line.of(text).strip() == "llmend":
                return lines, line.end
            if _LLM_HEADER.fullmatch(line.of(text)):
                break
            lines.append(line)
            end = line.end
        self._fault(
            IbciCode.PAR_001,
            header.start,
            header.end,
            tr("This llm function is not closed. End it with `llmend`."),
        )
        for number, line in enumerate(lines):
            content = line.of(text)
            if len(content) - len(content.lstrip()) <= indent and _LOOKS_LIKE_CODE.match(content.strip()):
                del lines[number:]
                break
        return lines, lines[-1].end if lines else at

    def _llm_line(self, line: Span) -> list[str | Expression]:
        parts: list[str | Expression] = []
        at = line.start
        for found in _LLM_NAME.finditer(self._text, line.start, line.end):
            parts += [self._text[at : found.start()], Name(*self._span(*found.span()), found[1])]
            at = found.end()
        return [*parts, self._text[at : line.end] + "\n"]
