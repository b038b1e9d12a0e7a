"""Recognises the constructs of the unsupported later dialect, and says what to write instead."""

import re

_LINES = [
    (re.compile(pattern), what, advice)
    for pattern, what, advice in (
        (
            r"^(?P<at>import\s+python)\s*[\"']|^(?P<bind>bind)\s+\w",
            "A host binding",
            "Write a plugin with a `_spec.py`.",
        ),
        (
            r"^(?P<at>nonlocal)\s+\w",
            "`nonlocal`",
            "`+=` updates an outer variable, and so does changing a list.",
        ),
        (r"(?:^|[=(]\s*|^return\s+)(?P<at>yield)\s+\S", "A generator", "Return a list."),
        (
            r"(?:^|[=(]\s*|^return\s+)(?P<at>await)\s+\S",
            "`await`",
            "An assigned behaviour already runs concurrently.",
        ),
        (
            r"^(?P<at>protocol|impl)\s+\w.*:|^class\s.*\b(?P<too>implements)\b",
            "A protocol",
            "Use a base class.",
        ),
        (r"^(?:class|func)\s+\w+(?P<at>\[[^\]]*\])", "A generic", "Use `any`."),
        (r"[(,]\s*(?P<at>\*\*?)\w", "A variadic argument", "Pass a list or a dict."),
    )
]
STATEMENT_WORDS = ("nonlocal", "yield", "await", "protocol", "impl", "bind")

_NO_SUBSTITUTE = ""
NAMES = {
    "next": "Write a `for` loop.",
    **dict.fromkeys(
        ("type", "copy", "deepcopy", "image", "file_handle", "knowledge", "environment"), _NO_SUBSTITUTE
    ),
    **dict.fromkeys(("thread", "chan", "slot"), "Assigned behaviours already run concurrently."),
    "fs": "Write `file`.",
    "iruntime": _NO_SUBSTITUTE,
}
MEMBERS = {
    ("ai", "get_current_call_info"): "Write `get_last_call_info`.",
    ("ai", "set_mock_mode"): 'Write `ai.set_config("TESTONLY", "TESTONLY", "TESTONLY")`.',
    ("ai", "register_model"): "A tag that names a role, as in `@small~ … ~`, picks a model from the config.",
    ("ai", "run_batch"): "Assigned behaviours already run concurrently.",
    ("ai", "stream_call"): _NO_SUBSTITUTE,
    ("ai", "load_project_config"): "Without `ai.set_config`, the models of the config are used.",
    ("idbg", "current_llm"): "Write `last_llm`.",
    ("idbg", "current_result"): "Write `last_result`.",
    ("idbg", "runtime"): "Write `env`.",
}
METHODS = {
    **dict.fromkeys(("__llm_call__", "__intent__"), "Write an `llm … llmend` function."),
    "__payload_prompt__": "Only text reaches a prompt, through `__to_prompt__`.",
}


def message(what: str, advice: str) -> str:
    return f"{what} belongs to IBC-Inter's later dialect, which is not supported. {advice}".strip()


def construct_in(code: str) -> tuple[int, int, str] | None:
    """Returns the span and the message for a line of code that does not parse."""
    for pattern, what, advice in _LINES:
        if found := pattern.search(code):
            return (*found.span(found.lastgroup or 0), message(what, advice))
    return None
