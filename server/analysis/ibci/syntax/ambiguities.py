"""Renames tokens where one token of look-ahead is not enough for the grammar. See grammars/ibci.lark."""

from collections.abc import Callable

from ...cancellation import check_cancelled
from .lexer import CLOSERS, OPERAND_ENDS, Token

IsType = Callable[[str], bool]

_OPERAND_STARTS = frozenset(
    [
        "NAME",
        "NUMBER",
        "STRING",
        "BEHAVIOUR",
        "True",
        "False",
        "None",
        "Uncertain",
        "self",
        "{",
        "~",
        "!",
        "not",
        "lambda",
        "snapshot",
    ]
)
_IN_TYPE = frozenset(["NAME", "auto", "fn", "None", ".", ",", "(", ")", "[", "]", "->"])
_PAIRS = {("not", "in"): "NOT_IN", ("is", "not"): "IS_NOT"}


def _kind(tokens: list[Token], at: int) -> str:
    return tokens[at].kind if at < len(tokens) else ""


def _end_of_dotted(tokens: list[Token], at: int) -> int:
    at += 1
    while _kind(tokens, at) == "." and _kind(tokens, at + 1) == "NAME":
        at += 2
    return at


def end_of_type(tokens: list[Token], at: int) -> int | None:
    """Returns the index after a dotted name and its balanced `[…]`."""
    if _kind(tokens, at) not in ("NAME", "auto", "fn", "None"):
        return None
    at, depth = _end_of_dotted(tokens, at), 0
    while depth or _kind(tokens, at) == "[":
        if _kind(tokens, at) not in _IN_TYPE:
            return None
        depth += (tokens[at].kind == "[") - (tokens[at].kind == "]")
        at += 1
        if not depth:
            break
    return at


def _declares(tokens: list[Token], at: int) -> bool:
    if _kind(tokens, at) in ("auto", "fn"):
        return True
    end = end_of_type(tokens, at + (_kind(tokens, at) == "("))
    return end is not None and _kind(tokens, end) == "NAME"


def _cast_closer(tokens: list[Token], opener: int, is_type: IsType) -> int | None:
    end = end_of_type(tokens, opener + 1)
    if end is None or _kind(tokens, end) != ")":
        return None
    following = _kind(tokens, end + 1)
    if following in ("-", "(", "["):
        head = tokens[opener + 1 : _end_of_dotted(tokens, opener + 1)]
        return end if is_type("".join(str(token.value) for token in head)) else None
    return end if following in _OPERAND_STARTS else None


def _marker(kind: str, before: Token) -> Token:
    return Token(kind, before.start, before.start)


def _merged(tokens: list[Token]) -> list[Token]:
    merged: list[Token] = []
    for token in tokens:
        check_cancelled()
        if merged and (kind := _PAIRS.get((merged[-1].kind, token.kind))):
            merged[-1] = Token(kind, merged[-1].start, token.end, f"{merged[-1].kind} {token.kind}")
        else:
            merged.append(Token(token.kind, token.start, token.end, token.value))
    return merged


def _mark_loop(tokens: list[Token]) -> None:
    has_target = _declares(tokens, 1) or (_kind(tokens, 1), _kind(tokens, 2)) == ("NAME", "in")
    wanted = {"in": "FOR_IN", "if": "FILTER"} if has_target else {"if": "FILTER"}
    depth = 0
    for token in tokens:
        depth += (token.kind in CLOSERS) - (token.kind in CLOSERS.values())
        if not depth and token.kind in wanted:
            token.kind = wanted.pop(token.kind)
    if _declares(tokens, 1):
        tokens.insert(1, _marker("DECLARES", tokens[1]))


def disambiguated(raw: list[Token], is_type: IsType) -> list[Token]:
    tokens = _merged(raw)
    if tokens[0].kind == "for":
        _mark_loop(tokens)
    elif _declares(tokens, 0):
        tokens.insert(0, _marker("DECLARES", tokens[0]))
    separates: list[bool] = []
    cast_closers = set()
    for at, token in enumerate(tokens):
        check_cancelled()
        before = tokens[at - 1].kind if at else ""
        follows_operand = before in OPERAND_ENDS and at - 1 not in cast_closers
        if token.kind == "(":
            is_list = follows_operand or before in ("lambda", "snapshot")
            separates.append(is_list)
            if not is_list and (closer := _cast_closer(tokens, at, is_type)):
                token.kind = "CAST"
                cast_closers.add(closer)
        elif token.kind in ("[", "{"):
            separates.append(token.kind == "{" or not follows_operand)
        elif token.kind in CLOSERS.values() and separates:
            separates.pop()
        elif token.kind == "," and separates[-1:] == [True]:
            token.kind = "SEPARATOR"
        elif token.kind == "," and _kind(tokens, at + 1) in (")", "]"):
            token.kind = "TRAILING"
    return tokens
