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
_SECRET_NAME = re.compile(r"(?:^|[_-])(?:(?:api)?key|token|secret|passw(?:or)?d|authorization|cookie)$", re.I)


def names_a_secret(name: str) -> bool:
    return _SECRET_NAME.search(name) is not None
