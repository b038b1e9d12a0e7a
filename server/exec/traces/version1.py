"""Reads the records of version 1 of traces and cases, in which our own sentences served as keys.

The sentences below are in users' files. They must never change, even when we reword the product.
"""

from dataclasses import replace
from typing import Any

from .records import Record, Target

_INPUTS = {"the config's system message": "config.system"}
_PATH_INPUT = "the path "
_CALLS = {
    ("read", "editor.file"): "editor.file_path",
    ("read", "editor.text"): "editor.file_text",
    ("read", "editor.project"): "editor.project_root",
    ("effect", "the result for `replace`"): "editor.replace",
    ("effect", "the result for `clipboard`"): "editor.clipboard",
    ("effect", "the result for `dialog`"): "editor.dialog",
}
_CUT_SHORT = "The reply stopped at the length limit."

_ROLE = (
    "You carry out one step of an IBC-Inter program. The program reads your reply, "
    "so give just what is asked for."
)
_ANSWER_REQUEST = "At the very end, write ANSWER: and then your brief final answer."
_PROBE_QUESTION = "Is ice cold? Reply with one word."
_FORMATS = {
    "int": "an integer",
    "float": "a number",
    "bool": "true or false",
    "list": "a JSON array",
    "tuple": "a JSON array",
    "dict": "a JSON object",
}


def upgraded_target(target: Target) -> Target:
    return replace(target, has_version1_samples=bool(target.samples))


def upgraded(record: Record) -> Record:
    asked = record.asked
    if record.kind == "model":
        is_cut_short = _CUT_SHORT in (record.error or "")
        return replace(record, is_version1=True, error_code="cut_short" if is_cut_short else None)
    if name := _CALLS.get((record.kind, asked.get("call", ""))):
        return replace(record, asked=asked | {"call": name}, site=replace(record.site, name=name))
    if asked.keys() == {"input"} and isinstance(old := asked["input"], str):
        name = f"path:{old.removeprefix(_PATH_INPUT)}" if old.startswith(_PATH_INPUT) else _INPUTS.get(old)
    return replace(record, asked={"input": name}, site=replace(record.site, name=name)) if name else record


def _hint(parts: dict[str, Any]) -> str:
    if "choices" in parts:
        return f"Reply with exactly one of these names and nothing else: {', '.join(parts['choices'])}."
    if format_ := _FORMATS.get(parts.get("format", "")):
        return f"Reply with {format_} and nothing else."
    return str(parts.get("hint", ""))


def possible_messages(parts: dict[str, Any], user: str) -> list[dict[str, Any]]:
    """Returns the messages that version 1 could have recorded for a program's model call.

    It stored no authored parts, so a replay words the call in the old way and compares the texts.
    """
    if parts.get("probe"):
        return [{"system": "", "user": _PROBE_QUESTION}]
    hint, intents = _hint(parts), "".join(f"\n- {intent}" for intent in parts.get("intents", ()))
    retry = f"\nYour last attempt could not be used. This time: {parts['retry']}" if "retry" in parts else ""
    if "system" in parts:
        lead_in = "Pay particular attention to the following:"
        lines = [parts["system"], intents and lead_in + intents, retry, hint and f"\n{hint}"]
    else:
        lines = [_ROLE, hint and f"\nOutput format:\n{hint}", retry, intents and f"Current intents:{intents}"]
    return [{"system": "\n".join(filter(None, [*lines, end])), "user": user} for end in (_ANSWER_REQUEST, "")]
