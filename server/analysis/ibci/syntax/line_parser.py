"""Parses one logical line. A broken line is cut at its error and completed, so that it still has a tree."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark
from lark.exceptions import UnexpectedToken
from lark.lexer import Lexer

from ...cancellation import check_cancelled
from ...messages import tr
from ...text import Span
from ..codes import IbciCode
from . import later_dialect
from .ambiguities import IsType, disambiguated, end_of_type
from .builder import Builder
from .lexer import Line, Token
from .nodes import Definition, Statement
from .prompt_text import Fault
from .syntax_errors import explain

_ENDINGS = ("$END", ")", "]", "}", ":", "LLM_BODY", "MISSING", "NAME", "(", "else", "->", "import", "FOR_IN")
_MAX_ENDING = 200
MAX_BRACKETS = 100
MAX_TOKENS = 100_000


class _NoLexer(Lexer):
    """Tokens are fed to the parser one by one."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, *_: Any) -> Any:
        raise NotImplementedError


@dataclass(frozen=True)
class _Grammar:
    parser: Lark
    names: dict[str, str]
    """For each keyword and symbol, the terminal that Lark made of it."""


@cache
def _grammar() -> _Grammar:
    text = (files("intently.grammars") / "ibci.lark").read_text(encoding="utf-8")
    options = {"keep_all_tokens": True, "maybe_placeholders": False, "transformer": Builder()}
    parser = Lark(text, parser="lalr", lexer=_NoLexer, start="line", **options)
    return _Grammar(parser, {terminal.pattern.value: terminal.name for terminal in parser.terminals})


def _feed(state: Any, token: Token) -> Any:
    token.type = _grammar().names.get(token.kind, token.kind)
    return state.feed_token(token, token.kind == "$END")


def _started(tokens: list[Token]) -> tuple[Any, int]:
    """Returns the parser's state after the tokens that it accepts, and the number of those tokens."""
    state = _grammar().parser.parse_interactive().parser_state
    for count, token in enumerate(tokens):
        check_cancelled()
        try:
            _feed(state, token)
        except UnexpectedToken:
            return _started(tokens[:count])
    return state, len(tokens)


def _takes(state: Any, kind: str) -> bool:
    """Says whether the token can come next. It uses only the parser's state numbers."""
    table, stack = state.parse_conf.states, list(state.state_stack)
    name = _grammar().names.get(kind, kind)
    while name in table[stack[-1]]:
        _, target = table[stack[-1]][name]
        if isinstance(target, int):
            return True
        del stack[len(stack) - len(target.expansion) :]
        stack.append(table[stack[-1]][target.origin.name][1])
        if kind == "$END" and stack[-1] == state.parse_conf.end_state:
            return True
    return False


def _completed(state: Any, end: int, body: Token | None) -> Statement | None:
    for _ in range(_MAX_ENDING):
        kind = next((kind for kind in _ENDINGS if _takes(state, kind)), None)
        if kind is None:
            return None
        result = _feed(state, body if kind == "LLM_BODY" and body else Token(kind, end, end, ""))
        if kind == "$END":
            statement: Statement = result
            return statement
    return None


def _later_construct(line: Line, text: str) -> Fault | None:
    code = list(text[line.start : line.end])
    for token in line.tokens:
        if token.kind in ("STRING", "BEHAVIOUR", "INTENT", "LLM_BODY"):
            code[token.start - line.start + 1 : token.end - line.start] = '"' * (token.end - token.start - 1)
    if found := later_dialect.construct_in("".join(code[:2000])):
        return Fault(IbciCode.LATER_DIALECT, Span(line.start + found[0], line.start + found[1]), found[2])
    return None


def _without_old_keyword(tokens: list[Token]) -> tuple[list[Token], Fault | None]:
    at = end_of_type(tokens, 0)
    if (
        at is None
        or at + 1 >= len(tokens)
        or tokens[at].kind not in ("fn", "lambda", "snapshot")
        or tokens[at + 1].kind != "NAME"
    ):
        return tokens, None
    keyword, name = tokens[at], tokens[at + 1].value
    code = IbciCode.PAR_003 if keyword.kind == "fn" else IbciCode.PAR_001
    message = tr(
        "This is an old form. Write `fn {name} = {keyword} -> TYPE: …`.",
        name=name,
        keyword="lambda" if keyword.kind == "fn" else keyword.kind,
    )
    return [Token("fn", keyword.start, keyword.end), *tokens[at + 1 :]], Fault(
        code, Span(tokens[0].start, keyword.end), message
    )


def _excess(line: Line) -> Fault | None:
    if len(line.tokens) > MAX_TOKENS:
        message = tr(
            "This statement has more than {limit:,} parts. Split it, or read its data from a file.",
            limit=MAX_TOKENS,
        )
        return Fault(IbciCode.PAR_001, Span(line.tokens[0].start, line.tokens[0].end), message)
    depth = 0
    for token in line.tokens if len(line.tokens) > MAX_BRACKETS else ():
        depth += (token.kind in ("(", "[", "{")) - (token.kind in (")", "]", "}"))
        if depth > MAX_BRACKETS:
            message = tr(
                "Brackets are nested more than {limit} deep. Put a part in a variable.",
                limit=MAX_BRACKETS,
            )
            return Fault(IbciCode.PAR_001, Span(token.start, token.end), message)
    return None


def parse_line(line: Line, text: str, is_type: IsType) -> tuple[Statement | None, Fault | None]:
    """The line's offsets refer to `text`."""
    first = line.tokens[0]
    if excess := _excess(line):
        return None, excess
    if first.kind == "NAME" and first.value in later_dialect.STATEMENT_WORDS:
        is_later = len(line.tokens) > 1 and line.tokens[1].kind == "NAME" and not is_type(str(first.value))
        if is_later and (later := _later_construct(line, text)):
            return None, later
    raw, fault = _without_old_keyword(line.tokens)
    tokens = disambiguated(raw, is_type)
    state, count = _started(tokens)
    if count == len(tokens) and _takes(state, "$END"):
        return _feed(state, Token("$END", line.end, line.end)), fault
    fault = (
        fault
        or _later_construct(line, text)
        or explain(tokens, count, lambda kind: _takes(state, kind), text)
    )
    body = tokens[-1] if tokens[-1].kind == "LLM_BODY" else None
    statement = _completed(state, tokens[count - 1].end, body) if count else None
    if isinstance(statement, Definition):
        statement.is_incomplete = True
    return statement, fault
