"""A starter's descriptions are our own words, so they are translated. Its prompts are not."""

from collections.abc import Callable
from dataclasses import replace

from ...analysis.messages import message_of
from ...analysis.vibe.syntax.model import Pipeline


def as_message(text: str) -> str:
    return text and message_of(text, "", {})


def with_descriptions(pipeline: Pipeline, change: Callable[[str], str] = as_message) -> Pipeline:
    """Passes each `about` and `help` through `change`."""
    return replace(
        pipeline,
        about=change(pipeline.about),
        args=tuple(replace(arg, help=arg.help and change(arg.help)) for arg in pipeline.args),
        steps=tuple(replace(step, about=change(step.about)) for step in pipeline.steps),
    )
