"""Regular expressions. Both languages use Rust's, which match in linear time."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from .messages import tr

ADVICE = {
    "look-around": tr("Match the surrounding text too."),
    "backreferences": tr("Write the repeated part out."),
    "unrecognized escape": tr("The end of the text is `$` or `\\z`; a plain backslash is `\\\\`."),
}


@lru_cache(maxsize=256)
def matcher_of(pattern: str) -> Callable[[str], bool]:
    """Returns a function that tests whether the pattern matches anywhere in a text.

    A bad pattern raises a `ValueError` with the engine's reason.
    """
    from pydantic_core import SchemaError, SchemaValidator, core_schema

    try:
        validator = SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex"))
    except SchemaError as error:
        raise ValueError(str(error).strip().splitlines()[-1].split("rror: ")[-1].rstrip(".")) from None
    return validator.isinstance_python


def regex_problem(pattern: str, advice: Mapping[str, str] = ADVICE) -> str | None:
    """Says why the pattern does not compile. `advice` has a sentence for some words of the reason."""
    try:
        matcher_of(pattern)
    except ValueError as reason:
        remedy = next(
            (tr(" {sentence}", sentence=text) for sign, text in advice.items() if sign in str(reason)), ""
        )
        return tr("The regular expression does not compile: {reason}.{remedy}", reason=reason, remedy=remedy)
    return None
