"""Checks the keys that only a model step reads: `reply`, `attempts`, `system` and `temperature`."""

from ...diagnostics import Report, closest
from ...messages import tr
from ...replies.errors import Path
from ...replies.schema_checks import problems_in
from ...replies.schemas import choices_in, kinds_in
from ...text import Span
from ...yaml.codes import YamlCode
from ...yaml.nodes import Mapping, Node, Scalar, Sequence
from ..codes import VibeCode
from ..regex import BadRegex, compile_regex
from ..syntax.model import Pipeline, Step
from ..syntax.reply_key import SCALAR_REPLIES, written_schema
from ..syntax.shape import RUNS

_MODEL_KEYS = ("reply", "attempts", "system", "temperature")
_OTHER_NAMES = {schema_name: name for name, schema_name in SCALAR_REPLIES.items()}


def check_reply_keys(pipeline: Pipeline, step: Step, report: Report) -> None:
    if not step.is_model:
        for key in (key for key in _MODEL_KEYS if step.node.entry(key) and step.run in RUNS):
            message = tr(
                "Only a model step reads `{key}`. Remove it, or use `reg` to check this step's output.",
                key=key,
            )
            report.add(YamlCode.UNKNOWN_KEY, step.node.key_span(key), message)
        return
    reply = step.node.get("reply")
    if isinstance(reply, Scalar):
        _check_word(reply, report)
    elif isinstance(reply, Sequence):
        _check_choices(reply, report)
    elif isinstance(reply, Mapping) and step.reply is None:
        for problem in problems_in(written_schema(reply)):
            span = _span_at(reply, problem.path, problem.is_at_key)
            report.add(VibeCode.BAD_REPLY, span, problem.message, write=problem.replacement)
    if step.attempts > 1 and not (reply or step.reg):
        message = tr(
            "Without `reply` or `reg`, every answer passes, so the model is not asked again. Add one."
        )
        report.add(VibeCode.IDLE_ATTEMPTS, step.node.key_span("attempts"), message)
    _check_reg_fits(step, report)


def _check_word(word: Scalar, report: Report) -> None:
    if word.value not in SCALAR_REPLIES:
        meant = _OTHER_NAMES.get(word.value) or closest(word.value, SCALAR_REPLIES)
        message = tr(
            "`reply` must be `bool`, `int`, `float`, a list of choices such as `[yes, no]`, "
            "or a JSON Schema. For text, remove it."
        )
        report.add(VibeCode.BAD_REPLY, word.span, message, write=meant)


def _check_choices(choices: Sequence, report: Report) -> None:
    if not choices.items:
        report.add(VibeCode.BAD_REPLY, choices.span, tr("No reply can fit an empty list. Add the choices."))
    seen = set()
    for item in choices.items:
        if not (isinstance(item, Scalar) and item.value.strip()):
            message = tr("A choice must be a word or a phrase. For a list, write `{type: array, items: …}`.")
            report.add(VibeCode.BAD_REPLY, item.span, message)
        elif item.value in seen:
            report.add(
                VibeCode.BAD_REPLY, item.span, tr("This choice is listed twice. Remove one."), "warning"
            )
        else:
            seen.add(item.value)


def _check_reg_fits(step: Step, report: Report) -> None:
    if not (step.reg and step.reply):
        return
    values = ["true", "false"] if kinds_in(step.reply) == {"boolean"} else choices_in(step.reply)
    try:
        matches = compile_regex(step.reg.value)
    except BadRegex:
        return
    if values and not any(map(matches, values)):
        message = tr(
            "`reg` tests the step's value, such as `{value}`, and matches none of them. Remove it.",
            value=values[0],
        )
        report.add(VibeCode.BAD_REPLY, step.reg.span_of(), message)


def _span_at(node: Node, path: Path, is_at_key: bool) -> Span:
    key = node.span
    for part in path:
        if isinstance(node, Mapping) and (entry := node.entry(str(part))):
            key, node = entry.key.span, entry.value
        elif isinstance(node, Sequence) and isinstance(part, int):
            key, node = node.items[part].span, node.items[part]
    is_written = isinstance(node, Scalar) and node.span.end > node.span.start
    return node.span if is_written and not is_at_key else key
