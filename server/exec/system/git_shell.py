"""The shell of Git for Windows, which runs `cmd` steps there."""

import os
import re
import shlex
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
_STARTS_CMD = re.compile(r"\.(?:cmd|bat)\b|(?<![\w$-])cmd(?:\.exe)?['\"]?\s+['\"]?/", re.IGNORECASE)
_CODE_FOR_CMD = re.compile(r'[&|<>^%"!\r\n]')
_VARIABLE_OF_CMD = re.compile(r"%\w\w+[%:]")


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
    # A relative entry would find a program in the working folder.
    folders = [folder for folder in os.get_exec_path() if Path(folder.strip('"')).is_absolute()]
    # Windows has a `find` and a `sort` of its own, which take other options.
    return defaults | dict(os.environ) | {"PATH": os.pathsep.join([str(shell.parent), *folders])}


def refuse_code_for_cmd(script: str) -> None:
    """cmd.exe parses the arguments of a batch file again, and no quoting is safe against that."""
    command = _VALUES.sub("", script, count=1)
    if not _STARTS_CMD.search(command):
        return
    values = shlex.split(script.removesuffix(command))
    if any(map(_CODE_FOR_CMD.search, values)) or _VARIABLE_OF_CMD.search(command):
        raise IntentlyError(
            tr(
                "The command starts cmd.exe or a batch file, which would read a value as code. A value must "
                'then hold none of & | < > ^ % " ! or a line break. '
                "Start an .exe, or pass the text in a file."
            )
        )


def with_returns_escaped(script: str) -> str:
    """This shell drops each CR of a script. A value with one is assigned at the start, in single quotes."""
    return _VALUES.sub(lambda values: values[0].replace("\r", "'$'\\r''"), script, count=1)
