"""Lets a plugin import the user's own packages, which are not installed beside intently."""

import os
import site
import sys
from pathlib import Path

from .....analysis.messages import tr
from ....system.paths import is_file, is_folder

PATH_VARIABLE = "INTENTLY_PLUGIN_PATH"
_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
MISSING_PACKAGE_ADVICE = tr(
    "Install it in a virtual environment of Python {version}, and activate that or name it in {variable}.",
    version=_VERSION,
    variable=PATH_VARIABLE,
)


def package_folders() -> list[Path]:
    """Only the user's variables choose these. A `.venv` in the project may be a stranger's code."""
    named = [*os.environ.get(PATH_VARIABLE, "").split(os.pathsep), os.environ.get("VIRTUAL_ENV", "")]
    inner = "Lib/site-packages" if os.name == "nt" else f"lib/python{_VERSION}/site-packages"
    roots = (Path(name).absolute() for name in named if name)
    return [root / inner if is_file(root / "pyvenv.cfg") else root for root in roots]


def add_package_folders() -> None:
    """They come last, so that they cannot replace a package that the runtime imports later."""
    for folder in package_folders():
        if is_folder(folder) and str(folder) not in sys.path:
            site.addsitedir(str(folder))
