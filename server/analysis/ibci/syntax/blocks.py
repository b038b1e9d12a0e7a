"""Groups parsed lines into blocks by their indentation, and clauses into their statements."""

from dataclasses import dataclass

from ...cancellation import check_cancelled
from ...messages import tr
from ...text import Span
from ..codes import IbciCode
from . import nodes as n
from .prompt_text import Fault

MAX_DEPTH = 60
_FOLLOWS = {
    "elif": ("if", "elif"),
    "else": ("if", "elif", "except"),
    "except": ("try", "except"),
    "finally": ("try", "except", "else"),
}


@dataclass(frozen=True)
class ParsedLine:
    indent: int
    span: Span
    first_word: Span
    statement: n.Statement | None
    is_broken: bool


def _is_header(statement: n.Statement | None) -> bool:
    return isinstance(statement, n.Func | n.Class | n.For | n.Clause) and not statement.body


class BlockBuilder:
    def __init__(self, lines: list[ParsedLine], faults: list[Fault]) -> None:
        self._lines = lines
        self._faults = faults
        self._at = 0
        self._is_damaged = any(line.is_broken for line in lines)

    def _fault(self, code: IbciCode, span: Span, message: str) -> None:
        """After one error in the block structure, later ones are usually caused by it."""
        if not self._is_damaged:
            self._faults.append(Fault(code, span, message))
        self._is_damaged = True

    def build(self, indent: int) -> list[n.Statement]:
        """`indent` is the indentation of the block that the lines are in."""
        return self._grouped(self._block(-1, indent, 1 if indent else 0))

    def _block(self, outer: int, indent: int, depth: int) -> list[n.Statement]:
        """A line with wrong indentation is added to the nearest block around it."""
        statements: list[n.Statement] = []
        previous = indent
        while self._at < len(self._lines) and (line := self._lines[self._at]).indent > outer:
            check_cancelled()
            if line.indent != indent and line.indent < previous:
                self._fault(
                    IbciCode.LEX_005,
                    line.first_word,
                    tr("This line's indentation does not match any block above it."),
                )
            elif line.indent != indent:
                self._fault(
                    IbciCode.PAR_002,
                    line.first_word,
                    tr("This line is indented, but no block starts above it."),
                )
            self._at += 1
            statements.append(self._statement(line, depth))
            previous = self._lines[self._at - 1].indent
        return statements

    def _statement(self, line: ParsedLine, depth: int) -> n.Statement:
        statement = line.statement or n.Broken(line.span.start, line.span.end, [])
        following = self._lines[self._at] if self._at < len(self._lines) else None
        has_body = following is not None and following.indent > line.indent
        if has_body and line.is_broken and not _is_header(statement):
            statement = n.Broken(line.span.start, line.span.end, [])
        elif not _is_header(statement):
            return statement
        assert isinstance(statement, n.Func | n.Class | n.For | n.Clause | n.Broken)
        if following is None or not has_body:
            self._fault(
                IbciCode.PAR_001,
                line.first_word,
                tr("An indented block must follow. For an empty one, write `pass`."),
            )
        elif depth >= MAX_DEPTH:
            self._fault(
                IbciCode.PAR_002,
                line.first_word,
                tr("Blocks are nested more than {limit} deep. Use a function.", limit=MAX_DEPTH),
            )
        else:
            body = self._block(line.indent, following.indent, depth + 1)
            is_switch = isinstance(statement, n.Clause) and statement.keyword == "switch"
            statement.body = body if is_switch else self._grouped(body)
            statement.end = max(statement.end, body[-1].end)
        return statement

    def _grouped(self, statements: list[n.Statement]) -> list[n.Statement]:
        block: list[n.Statement] = []
        for statement in statements:
            check_cancelled()
            if isinstance(statement, n.Clause):
                self._add_clause(block, statement)
            else:
                block.append(statement)
        for statement in block:
            inner = n.unprotected(statement)
            if isinstance(inner, n.Try) and len(inner.clauses) == 1:
                self._fault(
                    IbciCode.PAR_001,
                    inner.clauses[0].keyword_span,
                    tr("`try` needs an `except` or a `finally`."),
                )
        return block

    def _add_clause(self, block: list[n.Statement], clause: n.Clause) -> None:
        keyword, last = clause.keyword, block[-1] if block else None
        if keyword == "while":
            block.append(clause)
        elif keyword in ("if", "try"):
            block.append((n.If if keyword == "if" else n.Try)(clause.start, clause.end, [clause]))
        elif keyword == "switch":
            block.append(self._switch(clause))
        elif keyword in ("llmexcept", "llmretry") and last:
            block[-1] = n.Protected(last.start, clause.end, last, clause)
        elif isinstance(last, n.If | n.Try) and _continues(last, keyword):
            last.clauses.append(clause)
            last.end = clause.end
        else:
            self._report_stray(clause)
            block.append(n.Broken(clause.start, clause.end, [clause]))

    def _report_stray(self, clause: n.Clause) -> None:
        if clause.keyword in ("llmexcept", "llmretry"):
            message = tr("A handler must follow the statement that it protects, at the same indentation.")
            self._fault(IbciCode.SEM_051, clause.keyword_span, message)
            return
        if clause.keyword in ("case", "default"):
            message = tr("`{keyword}` belongs inside a `switch`.", keyword=clause.keyword)
        elif clause.keyword == "elif":
            message = tr("`elif` belongs directly after an `if`, at the same indentation.")
        elif clause.keyword == "else":
            message = tr(
                "`else` belongs directly after an `if`, or a `try` with `except`, at the same indentation."
            )
        else:
            message = tr(
                "`{keyword}` belongs directly after a `try`, at the same indentation.", keyword=clause.keyword
            )
        self._fault(IbciCode.PAR_001, clause.keyword_span, message)

    def _switch(self, header: n.Clause) -> n.Switch:
        assert header.value
        clauses = []
        for statement in header.body:
            if isinstance(statement, n.Clause) and statement.keyword in ("case", "default"):
                clauses.append(statement)
            else:
                span = Span(
                    statement.start,
                    next(line.span.end for line in self._lines if line.span.end > statement.start),
                )
                self._fault(
                    IbciCode.PAR_001,
                    span,
                    tr("Only `case` and `default` are allowed directly inside `switch`."),
                )
                stray = n.Broken(statement.start, statement.end, [statement])
                clauses.append(n.Clause(statement.start, statement.end, "default", None, None, [stray]))
        return n.Switch(header.start, header.end, header.value, clauses)


def _continues(statement: n.If | n.Try, keyword: str) -> bool:
    is_of_kind = isinstance(statement, n.Try) or keyword != "finally"
    return is_of_kind and statement.clauses[-1].keyword in _FOLLOWS.get(keyword, ())
