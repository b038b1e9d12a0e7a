"""What a key looks like, and what stands for one."""

import re

MARK = "‹a key›"
KEY_SHAPE = r"sk-(?=[\w-]{0,200}\d)[\w-]{20,}"
"""As most hosted providers issue them. For use with `re.ASCII`."""
KEY_VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
"""An `api_key` that names an environment variable."""
SECRET_ARGUMENTS = {"ai.set_config": 1, "net.set_bearer_token": 0, "net.set_basic_auth": 1}
"""The functions of a program that take one, and at which position."""
