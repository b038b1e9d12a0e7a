"""Recognises API keys and other secrets."""

import re

MARK = "‹a key›"
"""It replaces a key in all that we show or store. Cases hold it, so it must never change."""
KEY_SHAPE = r"sk-(?=[\w-]{0,200}\d)[\w-]{20,}"
"""The form of the keys that most hosted providers issue. Use it with `re.ASCII`."""
VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
"""An environment variable, as a node of the config names it."""
SECRET_ARGUMENTS = {"ai.set_config": 1, "net.set_bearer_token": 0, "net.set_basic_auth": 1}
"""The built-ins that take a secret, with the position of that argument."""
_SECRET_NAME = re.compile(
    r"(?:^|[_-]|(?-i:(?<=[a-z])(?=[A-Z])))"
    r"(?:(?:api|access|auth)?(?:key|token)|secret|passw(?:or)?d|authorization|cookie|signature)$",
    re.I,
)
_ORDINARY_NAME = re.compile(
    r"(?:^|[_-])(?:sort|order|group|partition|foreign|cache|idempotency|public|page|next|continuation"
    r"|eos|bos|pad|stop)[_-]?(?:key|token)$",
    re.I,
)
_CERTAIN_NAME = re.compile(r"api|access|auth|secret|passw", re.I)
_WORDS = re.compile(r"[A-Za-z][a-z]{0,14}(?:(?:[_.-][A-Za-z]|[A-Z])[a-z]{1,14}){0,3}")
_KEY = re.compile(rf"\b(?:{KEY_SHAPE}|sk-(?=[\w-]{{0,20}}\d)[\w-]{{4,20}}(?=…))", re.ASCII)
# A variable, a hole and the word `password` only stand for a password. Digits before a `…` are a port.
_PASSWORD = re.compile(
    r"(://[^/\s:@\[]*:)(?![${‹]|(?i:password)@)(?:[^/\s@]+(?=@)|(?!\d+…)[\w%.~+=-]+(?=…))", re.ASCII
)
_PARAMETER = re.compile(r"(?<=[?&])([\w-]{1,40})=([\w%.~+/=-]{8,}|[\w%.~+/=-]+(?=…))", re.ASCII)


def names_a_secret(name: str) -> bool:
    return _SECRET_NAME.search(name) is not None and _ORDINARY_NAME.search(name) is None


def _parameter_without_key(found: re.Match[str]) -> str:
    name, value = found.groups()
    is_key = names_a_secret(name) and (_CERTAIN_NAME.search(name) or not _WORDS.fullmatch(value.rstrip(".")))
    return f"{name}={MARK}" if is_key else found[0]


def without_key_shapes(text: str) -> str:
    """Hides what only its form shows to be a key: an `sk-…` word, and a password or token in a URL."""
    if "sk-" in text:
        text = _KEY.sub(MARK, text)
    if "://" in text:
        text = _PASSWORD.sub(rf"\1{MARK}", text)
    return _PARAMETER.sub(_parameter_without_key, text) if "=" in text else text
