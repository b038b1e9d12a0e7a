"""Says what is wrong at the token that the parser refused, and what to write."""

from collections.abc import Callable

from ...diagnostics import closest
from ...text import Span, shorten
from ..codes import IbciCode
from .lexer import KEYWORDS, Token
from .prompt_text import Fault

_FOREIGN = {
    "def": "func",
    "function": "func",
    "elseif": "elif",
    "catch": "except",
    "match": "switch",
    "throw": "raise",
}
_BLOCK_WORDS = (
    "func",
    "llm",
    "class",
    "if",
    "elif",
    "else",
    "while",
    "for",
    "switch",
    "case",
    "try",
    "except",
    "llmexcept",
)
_HEADERS = (*_BLOCK_WORDS, "default", "finally")


def _shown(token: Token, text: str) -> str:
    return (
        f"`{shorten(text[token.start : token.end].splitlines()[0], 30)}`"
        if token.end > token.start
        else "this"
    )


def _misspelt_keyword(tokens: list[Token]) -> Fault | None:
    first = next(token for token in tokens if token.kind != "DECLARES")
    word = str(first.value)
    if first.kind != "NAME" or word in ("int", "float", "bool", "str", "list", "dict", "tuple", "any"):
        return None
    meant = _FOREIGN.get(word) or closest(word, (*_BLOCK_WORDS, "return", "import", "retry"), cutoff=0.75)
    message = f"`{word}` does not start a statement. Did you mean `{meant}`?"
    return Fault(IbciCode.PAR_001, Span(first.start, first.end), message) if meant else None


def _known_habit(tokens: list[Token], at: int, takes: Callable[[str], bool]) -> str | None:
    """Returns a message for syntax that is valid in other languages, but not in this one."""
    kind, before = tokens[at].kind, tokens[at - 1].kind if at else ""
    in_parameters = takes("NAME") and takes(".") and not takes("+")
    if kind == "INTENT":
        return "An intent must be on a line of its own. A behaviour starts with `@~`."
    if kind in ("llmend", "__sys__", "__user__", "__llmretry__"):
        return f"`{kind}` belongs in an llm function, which starts with `llm name(…):`."
    if before == ":" and tokens[0].kind in _HEADERS and (takes("$END") or takes("LLM_BODY")):
        return "A body starts on a line of its own, indented."
    if before == "else" and kind == "if":
        return "Write `elif`."
    if in_parameters and kind in (")", "SEPARATOR", ":"):
        return "A parameter is a type and then a name, as in `int count`."
    if kind == ":" and at == 1 and before == "NAME":
        return "The type comes first, as in `int count = 0`."
    if kind == "=" and tokens[0].kind in ("if", "elif", "while"):
        return "Compare with `==`."
    if kind == "=" and any(token.kind == "=" for token in tokens[:at]):
        return "Assignments do not chain. Write one per line."
    if kind == "STRING" and before == "NAME" and tokens[at - 1].value == "f":
        return "There are no f-strings. Join texts with `+`, or use `format`."
    if kind == before == "STRING" and not tokens[at - 1].value:
        return "There are no triple quotes. Write `\\n` for a line end."
    if kind == "for":
        return "There are no comprehensions. Write a `for` loop."
    if (before, kind) in (("&", "&"), ("|", "|")):
        return f"Write `{'and' if kind == '&' else 'or'}`."
    if kind in KEYWORDS and takes("NAME") and (before == "." or not takes("MISSING")):
        return f"`{kind}` is a keyword. Choose another name."
    return None


_WANTED = {
    ")": "`)`",
    "]": "`]`",
    "}": "`}`",
    ":": "`:`",
    "else": "`else`",
    "FOR_IN": "`in`",
    "import": "`import`",
    "NAME": "A name",
    "(": "`(`",
}
"""The tokens that a message may ask for, in order of preference."""


def _wanted_kind(takes: Callable[[str], bool]) -> str:
    return next(filter(takes, _WANTED), "")


def _expectation(tokens: list[Token], at: int, takes: Callable[[str], bool]) -> tuple[IbciCode, str]:
    in_lambda = any(token.kind in ("lambda", "snapshot") for token in tokens[:at]) and not takes("$END")
    if takes("MISSING") and not takes("$END"):
        return IbciCode.PAR_002, "An expression"
    if in_lambda and not takes("+"):
        return (
            IbciCode.PAR_002,
            "A lambda is written `lambda(int n) -> int: n + 1`. Its parameters or `:`",
        )
    if takes("$END"):
        return IbciCode.PAR_001, "An operator or the end of the line"
    kind = _wanted_kind(takes)
    or_comma = " or `,`" if kind in (")", "]", "}") and at < len(tokens) else ""
    return IbciCode.PAR_001, _WANTED.get(kind, "Something else") + or_comma


def explain(tokens: list[Token], at: int, takes: Callable[[str], bool], text: str) -> Fault:
    """`at` is the index of the refused token, or the number of tokens if the line ends too soon."""
    if misspelt := _misspelt_keyword(tokens):
        return misspelt
    code, expected = _expectation(tokens, at, takes)
    expectation = f"{expected} must come"
    if at == len(tokens) or tokens[at].kind == "LLM_BODY":
        last = tokens[at - 1]
        message = f"{expectation} after {_shown(last, text)}."
        lacks_colon = code == IbciCode.PAR_001 and not takes("$END") and _wanted_kind(takes) == ":"
        return Fault(code, Span(last.start, last.end), message, lacks_colon=lacks_colon)
    token = tokens[at]
    message = _known_habit(tokens, at, takes) or f"{expectation} before {_shown(token, text)}."
    return Fault(code, Span(token.start, token.end), message)
