"""Recognises the constructs of the unsupported later dialect, and says what to write instead."""

import re

from ...diagnostics import Advice
from ...messages import tr

_LINES = [
    (re.compile(pattern), what, advice)
    for pattern, what, advice in (
        (
            r"^(?P<at>import\s+python)\s*[\"']|^(?P<bind>bind)\s+\w",
            tr("A host binding"),
            tr("Write a plugin with a `_spec.py`."),
        ),
        (
            r"^(?P<at>nonlocal)\s+\w",
            "`nonlocal`",
            tr("`+=` updates an outer variable, and so does changing a list."),
        ),
        (r"(?:^|[=(]\s*|^return\s+)(?P<at>yield)\s+\S", tr("A generator"), tr("Return a list.")),
        (
            r"(?:^|[=(]\s*|^return\s+)(?P<at>await)\s+\S",
            "`await`",
            tr("An assigned behaviour already runs concurrently."),
        ),
        (
            r"^(?P<at>protocol|impl)\s+\w.*:|^class\s.*\b(?P<too>implements)\b",
            tr("A protocol"),
            tr("Use a base class."),
        ),
        (r"^(?:class|func)\s+\w+(?P<at>\[[^\]]*\])", tr("A generic"), tr("Use `any`.")),
        (r"[(,]\s*(?P<at>\*\*?)\w", tr("A variadic argument"), tr("Pass a list or a dict.")),
    )
]
STATEMENT_WORDS = ("nonlocal", "yield", "await", "protocol", "impl", "bind")

_NO_SUBSTITUTE = ""
NAMES = {
    "next": tr("Write a `for` loop."),
    **dict.fromkeys(
        ("type", "copy", "deepcopy", "image", "file_handle", "knowledge", "environment"), _NO_SUBSTITUTE
    ),
    **dict.fromkeys(("thread", "chan", "slot"), tr("Assigned behaviours already run concurrently.")),
    "fs": tr("Write `file`."),
    "iruntime": _NO_SUBSTITUTE,
}
MEMBERS = {
    ("ai", "get_current_call_info"): tr("Write `get_last_call_info`."),
    ("ai", "set_mock_mode"): tr('Write `ai.set_config("TESTONLY", "TESTONLY", "TESTONLY")`.'),
    ("ai", "register_model"): tr(
        "A tag that names a role, as in `@small~ … ~`, picks a model from the config."
    ),
    ("ai", "run_batch"): tr("Assigned behaviours already run concurrently."),
    ("ai", "stream_call"): _NO_SUBSTITUTE,
    ("ai", "load_project_config"): tr("Without `ai.set_config`, the models of the config are used."),
    ("idbg", "current_llm"): tr("Write `last_llm`."),
    ("idbg", "current_result"): tr("Write `last_result`."),
    ("idbg", "runtime"): tr("Write `env`."),
}
METHODS = {
    **dict.fromkeys(("__llm_call__", "__intent__"), tr("Write an `llm … llmend` function.")),
    "__payload_prompt__": tr("Only text reaches a prompt, through `__to_prompt__`."),
}


def message(what: str, advice: str) -> str:
    problem = tr("{what} belongs to IBC-Inter's later dialect, which is not supported.", what=what)
    return problem + str(Advice(advice))


def construct_in(code: str) -> tuple[int, int, str] | None:
    """Returns the span and the message for a line of code that does not parse."""
    for pattern, what, advice in _LINES:
        if found := pattern.search(code):
            return (*found.span(found.lastgroup or 0), message(what, advice))
    return None
