"""Where a local model's files are. It needs none of the libraries of the `local` extra."""

import hashlib
import os
import re
from pathlib import Path

from ....analysis.messages import tr
from ...system.settings import cache_folder
from ..provider import NodeError
from .checkpoint import SETTINGS_FILES

_FORMAT = "v3"
"""Raise this whenever `convert` writes something different."""


def written_path(model: str) -> Path | None:
    """Returns the file or folder if `model` is written as a path.

    A plain name is never a path, so that a workspace's folder cannot replace a named model.
    """
    if not (model.startswith((".", "~")) or Path(model).is_absolute()):
        return None
    path = Path(os.path.expanduser(model))  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        raise NodeError(
            tr(
                "There is no file or folder {model}. Set `model` to a GGUF file or a Hugging Face name.",
                model=model,
            )
        )
    # llama.cpp finds a model's other parts by name, so a link to a file is not followed.
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _stamps(source: Path) -> list[str]:
    files = [source]
    if source.is_dir():
        weights = (".safetensors", ".gguf")
        files = [
            one for one in sorted(source.iterdir()) if one.name in SETTINGS_FILES or one.suffix in weights
        ]
    return [f"{file.name} {file.stat().st_size} {file.stat().st_mtime_ns}" for file in files]


def cached_folder(model: str) -> Path:
    """Returns the model's folder in our cache. If the files of a written path change, so does its name."""
    label, identity = model, [model]
    if source := written_path(model):
        try:
            label, identity = source.name, [str(source), *_stamps(source)]
        except OSError as error:
            raise NodeError(
                tr(
                    "Cannot read {model}: {error}. Check its files and their permissions.",
                    model=model,
                    error=error,
                )
            ) from error
    digest = hashlib.sha256(os.fsencode("\n".join(identity))).hexdigest()[:12]
    return cache_folder() / "models" / _FORMAT / f"{re.sub(r'[^A-Za-z0-9.-]+', '--', label)[:80]}-{digest}"
