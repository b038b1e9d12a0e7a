"""The cache of converted models. One rename creates a model's folder, so it is never incomplete."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_dir

from ..provider import Activity, Listener, ModelError
from .checkpoint import SETTINGS_FILES, Checkpoint

_FORMAT = "v2"
"""Raise this whenever `convert` writes something different."""


def converted_model(model: str, listener: Listener) -> Path:
    """The folder that the engine loads for a Hugging Face name or a local folder, made on first use."""
    root = Path(user_cache_dir("intently")) / "models" / _FORMAT
    try:
        source = _local_folder(model)
        target = root / _folder_name(model, source)
        if not target.is_dir():
            root.mkdir(parents=True, exist_ok=True)
            with _locked(root / f"{target.name}.lock", model, listener):
                if not target.is_dir():
                    _build(model, source, target, listener)
    except OSError as error:
        raise ModelError(
            f"Cannot prepare {model} in {root}: {error}. Check the free space and the permissions."
        ) from error
    return target


def _local_folder(model: str) -> Path | None:
    """Returns the folder if `model` is written as a path.

    A plain name is never a folder, so that a workspace's folder cannot replace a named model.
    """
    if not (model.startswith((".", "~")) or Path(model).is_absolute()):
        return None
    folder = Path(os.path.expanduser(model))  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    if not folder.is_dir():
        raise ModelError(f"There is no folder {model}. Set `model` to a model's folder or Hugging Face name.")
    return folder.resolve()


def _folder_name(model: str, source: Path | None) -> str:
    """Returns the name in the cache. If a local folder's files change, so does the name."""
    label, identity = model, [model]
    if source is not None:
        label, identity = source.name, [str(source)]
        for file in sorted(source.iterdir()):
            if file.name in SETTINGS_FILES or file.suffix == ".safetensors":
                status = file.stat()
                identity.append(f"{file.name} {status.st_size} {status.st_mtime_ns}")
    digest = hashlib.sha256(os.fsencode("\n".join(identity))).hexdigest()[:12]
    return f"{re.sub(r'[^A-Za-z0-9.-]+', '--', label)[:80]}-{digest}"


@contextmanager
def _locked(path: Path, model: str, listener: Listener) -> Iterator[None]:
    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        listener(Activity(f"Waiting for another run to prepare {model}", is_notable=True))
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _build(model: str, source: Path | None, target: Path, listener: Listener) -> None:
    # Only the first run needs these slow imports.
    from . import hub
    from .convert import convert

    # The name is fixed, so that this run removes the files that a killed run left.
    scratch = target.with_name(f"{target.name}.partial")
    shutil.rmtree(scratch, ignore_errors=True)
    converted = scratch / "converted"
    converted.mkdir(parents=True)
    try:
        if source is not None:
            checkpoint = Checkpoint(model, source)
        else:
            checkpoint = hub.already_downloaded(model) or hub.download(model, scratch / "download", listener)
        listener(Activity(f"Converting {model} for this CPU (first run only)", is_notable=True))
        convert(checkpoint, converted)
        for file in converted.iterdir():
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        converted.rename(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
