"""Regular expressions. The language uses Rust's, which match in linear time."""

from collections.abc import Callable
from functools import lru_cache

from .values import StepError

_ADVICE = {
    "look-around": "Match the surrounding text too, or add `:not` to the operator.",
    "backreferences": "Write the repeated part out.",
    "unrecognized escape": "The end of the text is `$` or `\\z`; a plain backslash is `\\\\`.",
}


class BadRegex(StepError):
    pass


@lru_cache(maxsize=256)
def compile_regex(pattern: str) -> Callable[[str], bool]:
    """Returns a function that tests whether the pattern matches anywhere in a text."""
    from pydantic_core import SchemaError, SchemaValidator, core_schema

    try:
        validator = SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex"))
    except SchemaError as error:
        reason = str(error).strip().splitlines()[-1].split("rror: ")[-1].rstrip(".")
        advice = next((f" {text}" for sign, text in _ADVICE.items() if sign in reason), "")
        raise BadRegex(f"The regular expression does not compile: {reason}.{advice}") from None
    return validator.isinstance_python
