"""Settings that come from environment variables. A workspace cannot change them."""

import atexit
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

from ...analysis.errors import UsageError
from ...analysis.messages import tr
from .paths import real
from .written_paths import resolve

WORKSPACE_ACTIONS = Path(".vibe-action", "actions")
STARTERS = Path(__file__).resolve().parents[2] / "starters"


def is_test_mode() -> bool:
    return os.environ.get("VIBE_TEST") == "1"


def keeps_traces() -> bool:
    return os.environ.get("INTENTLY_TRACES", "").strip().lower() not in ("0", "off", "false", "no")


def _path_from(variable: str, default: Path) -> Path:
    # `Path.cwd()` is avoided, because it raises after the server's starting folder has been deleted.
    named = resolve(os.environ.get(variable, ""), Path())
    return named.absolute() if named else real(Path.home() / default)


def config_path() -> Path:
    return _path_from("VIBE_CONFIG", Path(".vibe-action", "config.yaml"))


def actions_folder() -> Path:
    return _path_from("VIBE_ACTION_PATH", WORKSPACE_ACTIONS)


@cache
def _throwaway_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="intently-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def cache_folder() -> Path:
    from platformdirs import user_cache_dir

    return _throwaway_folder() if is_test_mode() else Path(user_cache_dir("intently"))


def state_folder() -> Path:
    from platformdirs import user_state_dir

    return Path(user_state_dir("intently"))


def _limit(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip() or str(default)
    if not (text.isascii() and text.isdigit() and len(text) < 19 and int(text) > 0):
        raise UsageError(
            tr(
                "{variable} must be a whole number of 1 or more, not {text}.",
                variable=variable,
                text=repr(text),
            )
        )
    return int(text)


def max_items() -> int:
    return _limit("INTENTLY_MAX_ITEMS", 200_000)


def max_download_bytes() -> int:
    return _limit("INTENTLY_MAX_DOWNLOAD_MB", 200) * 1_000_000
