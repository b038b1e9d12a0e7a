"""The last answer that the user gave for each arg with `remember: true`."""

from hashlib import sha256
from pathlib import Path

from ...analysis.errors import IntentlyError
from ..system.files import read_source, write_file
from ..system.settings import state_folder


def _path(pipeline: str, arg: str) -> Path:
    # Each answer has its own file, so that two editors never overwrite each other's other answers.
    name = sha256(f"{pipeline}\0{arg}".encode(errors="surrogatepass")).hexdigest()
    return state_folder() / "remembered-args" / "v1" / name


def last_answer(pipeline: str, arg: str) -> str:
    """Returns empty text if there is none that can be read."""
    try:
        return read_source(_path(pipeline, arg))
    except (IntentlyError, OSError):
        return ""


def remember(pipeline: str, arg: str, answer: str) -> None:
    """Raises IntentlyError or OSError."""
    path = _path(pipeline, arg)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, answer)
