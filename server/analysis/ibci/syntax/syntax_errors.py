"""Says what is wrong at the token that the parser refused, and what to write."""

from collections.abc import Callable

from ...diagnostics import closest, listed
from ...messages import tr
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
        else tr("this")
    )


def _misspelt_keyword(tokens: list[Token]) -> Fault | None:
    first = next(token for token in tokens if token.kind != "DECLARES")
    word = str(first.value)
    if first.kind != "NAME" or word in ("int", "float", "bool", "str", "list", "dict", "tuple", "any"):
        return None
    meant = _FOREIGN.get(word) or closest(word, (*_BLOCK_WORDS, "return", "import", "retry"), cutoff=0.75)
    message = tr("`{word}` does not start a statement. Did you mean `{meant}`?", word=word, meant=meant)
    return Fault(IbciCode.PAR_001, Span(first.start, first.end), message) if meant else None


def _known_habit(tokens: list[Token], at: int, takes: Callable[[str], bool]) -> str | None:
    """Returns a message for syntax that is valid in other languages, but not in this one."""
    kind, before = tokens[at].kind, tokens[at - 1].kind if at else ""
    in_parameters = takes("NAME") and takes(".") and not takes("+")
    if kind == "INTENT":
        return tr("An intent must be on a line of its own. A behaviour starts with `@~`.")
    if kind in ("llmend", "__sys__", "__user__", "__llmretry__"):
        return tr("`{keyword}` belongs in an llm function, which starts with `llm name(…):`.", keyword=kind)
    if before == ":" and tokens[0].kind in _HEADERS and (takes("$END") or takes("LLM_BODY")):
        return tr("A body starts on a line of its own, indented.")
    if before == "else" and kind == "if":
        return tr("Write `elif`.")
    if in_parameters and kind in (")", "SEPARATOR", ":"):
        return tr("A parameter is a type and then a name, as in `int count`.")
    if kind == ":" and at == 1 and before == "NAME":
        return tr("The type comes first, as in `int count = 0`.")
    if kind == "=" and tokens[0].kind in ("if", "elif", "while"):
        return tr("Compare with `==`.")
    if kind == "=" and any(token.kind == "=" for token in tokens[:at]):
        return tr("Assignments do not chain. Write one per line.")
    if kind == "STRING" and before == "NAME" and tokens[at - 1].value == "f":
        return tr("There are no f-strings. Join texts with `+`, or use `format`.")
    if kind == before == "STRING" and not tokens[at - 1].value:
        return tr("There are no triple quotes. Write `\\n` for a line end.")
    if kind == "for":
        return tr("There are no comprehensions. Write a `for` loop.")
    if (before, kind) in (("&", "&"), ("|", "|")):
        return tr("Write `{word}`.", word="and" if kind == "&" else "or")
    if kind in KEYWORDS and takes("NAME") and (before == "." or not takes("MISSING")):
        return tr("`{keyword}` is a keyword. Choose another name.", keyword=kind)
    return None


_WANTED = {
    ")": "`)`",
    "]": "`]`",
    "}": "`}`",
    ":": "`:`",
    "else": "`else`",
    "FOR_IN": "`in`",
    "import": "`import`",
    "NAME": tr("A name"),
    "(": "`(`",
}
"""The tokens that a message may ask for, in order of preference."""


def _wanted_kind(takes: Callable[[str], bool]) -> str:
    return next(filter(takes, _WANTED), "")


def _expectation(tokens: list[Token], at: int, takes: Callable[[str], bool]) -> tuple[IbciCode, str]:
    in_lambda = any(token.kind in ("lambda", "snapshot") for token in tokens[:at]) and not takes("$END")
    if takes("MISSING") and not takes("$END"):
        return IbciCode.PAR_002, tr("An expression")
    if in_lambda and not takes("+"):
        return IbciCode.PAR_002, tr(
            "A lambda is written `lambda(int n) -> int: n + 1`. Its parameters or `:`"
        )
    if takes("$END"):
        return IbciCode.PAR_001, tr("An operator or the end of the line")
    kind = _wanted_kind(takes)
    if kind in (")", "]", "}") and at < len(tokens):
        return IbciCode.PAR_001, listed([kind, ","])
    return IbciCode.PAR_001, _WANTED.get(kind, tr("Something else"))


def explain(tokens: list[Token], at: int, takes: Callable[[str], bool], text: str) -> Fault:
    """`at` is the index of the refused token, or the number of tokens if the line ends too soon."""
    if misspelt := _misspelt_keyword(tokens):
        return misspelt
    code, expected = _expectation(tokens, at, takes)
    if at == len(tokens) or tokens[at].kind == "LLM_BODY":
        last = tokens[at - 1]
        message = tr("{expected} must come after {token}.", expected=expected, token=_shown(last, text))
        lacks_colon = code == IbciCode.PAR_001 and not takes("$END") and _wanted_kind(takes) == ":"
        return Fault(code, Span(last.start, last.end), message, lacks_colon=lacks_colon)
    token = tokens[at]
    message = _known_habit(tokens, at, takes) or tr(
        "{expected} must come before {token}.", expected=expected, token=_shown(token, text)
    )
    return Fault(code, Span(token.start, token.end), message)
