"""The shell of Git for Windows, which runs `cmd` steps there."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from .paths import is_file
from .processes import find_program

# It reads the script from stdin without starting a process, which is slow on Windows.
LOADER = "IFS= read -r -d '' intently_script; exec </dev/null; eval \"$intently_script\""
_INSTALL_FOLDERS = {"ProgramFiles": "Git", "ProgramFiles(x86)": "Git", "LOCALAPPDATA": "Programs/Git"}
_VALUES = re.compile(r"""(?:intently_\d+=(?:'[^']*'|"'"|[^\s'"])*+\n)*""")


def _installations() -> Iterator[Path]:
    if git := find_program("git"):
        # It is `cmd/git.exe` or `mingw64/bin/git.exe`.
        yield git.parent.parent.parent if git.parent.name == "bin" else git.parent.parent
    for variable, folder in _INSTALL_FOLDERS.items():
        if parent := os.environ.get(variable):
            yield Path(parent, folder)


def find_shell() -> Path:
    """Git's installer puts `git` on PATH, but not `sh`. A `bash` on PATH is usually that of WSL."""
    shells = (root / name for root in _installations() for name in ("bin/sh.exe", "usr/bin/sh.exe"))
    if shell := find_program("sh") or next(filter(is_file, shells), None):
        return shell
    raise IntentlyError(
        tr(
            "A `cmd` step needs the shell of Git for Windows, which was not found. "
            "Install it with `winget install Git.Git` or from https://gitforwindows.org, and run again."
        )
    )


def environment_for(shell: Path) -> dict[str, str]:
    # By default the shell rewrites an argument that looks like a Unix path, so `/a/b` would arrive as `A:/b`.
    defaults = {"MSYS2_ARG_CONV_EXCL": "*"}
    # Windows has a `find` and a `sort` of its own, which take other options.
    return defaults | dict(os.environ) | {"PATH": os.pathsep.join([str(shell.parent), *os.get_exec_path()])}


def with_returns_escaped(script: str) -> str:
    """This shell drops each CR of a script. A value with one is assigned at the start, in single quotes."""
    return _VALUES.sub(lambda values: values[0].replace("\r", "'$'\\r''"), script, count=1)
