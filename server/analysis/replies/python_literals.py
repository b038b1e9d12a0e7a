"""Reads a Python-style literal that a model wrote."""

import re

MAX_CHARACTERS = 200_000

_STRING_OR_COMMENT = re.compile(r"""'(?:[^'\\\n]++|\\.)*+'?|"(?:[^"\\\n]++|\\.)*+"?|#[^\n]*+""", re.DOTALL)
_ATOM = r"[-+]?(?:\d[\d_]*+\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?|True|False|None"
_DATA = re.compile(rf"(?:[\[({{\s]*+(?:{_ATOM})?[\])}}\s]*+(?:[,:]|\Z))*+")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPE_LETTERS = "\n\\'\"abfnrtv01234567xuUN"


def from_python_literal(text: str, is_strict: bool = False) -> object:
    """Parses a literal made of scalars and containers. It raises ValueError for anything else.

    Cases of version 1 are read without `is_strict`, as they were recorded.
    """
    import ast

    text = text.lstrip(" \t")
    # Python's parser limits the depth of brackets, but a long chain of operators can overflow its stack.
    if len(text) > MAX_CHARACTERS or not _DATA.fullmatch(_STRING_OR_COMMENT.sub(_placeholder, text)):
        raise ValueError("not plain data")
    # An unknown escape stands for itself, but Python would also print a warning.
    source = _ESCAPE.sub(lambda pair: pair[0] if pair[1] in _ESCAPE_LETTERS else "\\" + pair[0], text)
    try:
        tree = ast.parse(source, mode="eval")
        value = ast.literal_eval(tree)
        keys = [
            list(map(ast.literal_eval, filter(None, one.keys)))
            for one in ast.walk(tree)
            if isinstance(one, ast.Dict)
        ]
    except (SyntaxError, TypeError, MemoryError, RecursionError):
        raise ValueError("not plain data") from None
    if _holds_a_set(value):
        raise ValueError("not plain data")
    if is_strict and (not _has_own_brackets(value, text) or not all(map(_are_json_keys, keys))):
        raise ValueError("not one value that JSON can hold")
    return value


def _has_own_brackets(value: object, text: str) -> bool:
    """Python reads `[1], [2]` as one tuple, but a person reads two values."""
    return not isinstance(value, tuple) or text.startswith("(")


def _are_json_keys(keys: list[object]) -> bool:
    is_repeated = len(set(keys)) < len(keys) or len(set(map(str, keys))) < len(keys)
    return not is_repeated and not any(isinstance(key, tuple) for key in keys)


def _holds_a_set(value: object) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return isinstance(value, set) or any(map(_holds_a_set, items))


def _placeholder(found: re.Match[str]) -> str:
    return "" if found[0].startswith("#") else "None"
