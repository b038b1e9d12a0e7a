"""The rules for args and the query that need no I/O."""

from collections.abc import Iterator

from ..syntax.model import Arg, Candidate, Pipeline, Step
from ..tags import QUERY_TAGS, TAGS

_TRUE_WORDS = ("true", "yes", "да", "1")


def truth(text: str) -> str:
    return "true" if text.lower() in _TRUE_WORDS else "false"


def usable_as_default(pipeline: Pipeline, arg: Arg) -> list[str]:
    earlier = [other.name.value for other in pipeline.args[: pipeline.args.index(arg)]]
    return [*earlier, *(name for name in TAGS if name not in QUERY_TAGS)]


def default_tag(pipeline: Pipeline, arg: Arg) -> str | None:
    """Returns the system tag or earlier arg that the default names, or None."""
    name = (arg.default or "").lstrip("{").rstrip("}")
    return name if name and name in usable_as_default(pipeline, arg) else None


def is_mandatory(arg: Arg) -> bool:
    return arg.default is None and arg.kind != "bool"


def first_line(query: str) -> str:
    line, line_end, _ = query.partition("\n")
    return line.removesuffix("\r") if line_end else line


def query_candidates(pipeline: Pipeline) -> Iterator[tuple[Step, Candidate]]:
    for step in pipeline.steps:
        yield from ((step, candidate) for candidate in step.candidates if candidate.tag in QUERY_TAGS)
