"""Reads a Python-style literal that a model wrote."""

import re

MAX_CHARACTERS = 200_000

_STRING_OR_COMMENT = re.compile(r"""'(?:[^'\\\n]++|\\.)*+'?|"(?:[^"\\\n]++|\\.)*+"?|#[^\n]*+""", re.DOTALL)
_ATOM = r"[-+]?(?:\d[\d_]*+\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?|True|False|None"
_DATA = re.compile(rf"(?:[\[({{\s]*+(?:{_ATOM})?[\])}}\s]*+(?:[,:]|\Z))*+")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPE_LETTERS = "\n\\'\"abfnrtv01234567xuUN"


def from_python_literal(text: str) -> object:
    """Parses a literal made of scalars and containers. It raises ValueError for anything else."""
    import ast

    # Python's parser limits the depth of brackets, but a long chain of operators can overflow its stack.
    if len(text) > MAX_CHARACTERS or not _DATA.fullmatch(_STRING_OR_COMMENT.sub(_placeholder, text)):
        raise ValueError("not plain data")
    # An unknown escape stands for itself, but Python would also print a warning.
    source = _ESCAPE.sub(lambda pair: pair[0] if pair[1] in _ESCAPE_LETTERS else "\\" + pair[0], text)
    try:
        value = ast.literal_eval(source)
    except (SyntaxError, TypeError, MemoryError, RecursionError):
        raise ValueError("not plain data") from None
    if _holds_a_set(value):
        raise ValueError("not plain data")
    return value


def _holds_a_set(value: object) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return isinstance(value, set) or any(map(_holds_a_set, items))


def _placeholder(found: re.Match[str]) -> str:
    return "" if found[0].startswith("#") else "None"
