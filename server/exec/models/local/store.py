"""The cache of GGUF files. One rename creates a model's folder, so it is never incomplete."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ....analysis.messages import tr
from ...system.files import rename
from ..provider import Activity, Listener, ModelError
from .checkpoint import Checkpoint
from .default import SMALL_DOWNLOADS
from .gguf_names import chosen_files
from .places import cached_folder, written_path


def _gguf_in(folder: Path) -> Path | None:
    files = chosen_files((file.name for file in folder.iterdir()), "") if folder.is_dir() else []
    return folder / files[0] if files else None


def model_file(model: str, listener: Listener) -> Path:
    """Returns the GGUF file for a Hugging Face name or a path. The first use downloads or converts it."""
    try:
        source, target = written_path(model), cached_folder(model)
        if source and (file := _gguf_in(source) if source.is_dir() else source):
            return file
        if not _gguf_in(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            with _locked(target.with_name(f"{target.name}.lock"), model, listener):
                if not _gguf_in(target):
                    _build(model, source, target, listener)
        file = _gguf_in(target)
    except OSError as error:
        raise ModelError(
            tr(
                "Cannot prepare {model}: {error}. Check the free space and the permissions.",
                model=model,
                error=error,
            )
        ) from error
    assert file
    return file


@contextmanager
def _locked(path: Path, model: str, listener: Listener) -> Iterator[None]:
    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        listener(Activity(tr("Waiting for another run to prepare {model}", model=model), is_notable=True))
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _fetched(model: str, folder: Path, listener: Listener) -> Checkpoint | list[Path]:
    # Only the first run needs this slow import.
    from . import hub

    if found := hub.already_downloaded(model):
        return found
    if small := SMALL_DOWNLOADS.get(model):
        try:
            return hub.download(small, folder / "small", listener)
        except ModelError:
            message = tr("{small} could not be fetched, so the model's larger original is tried", small=small)
            listener(Activity(message, is_notable=True))
    return hub.download(model, folder, listener)


def _build(model: str, source: Path | None, target: Path, listener: Listener) -> None:
    # The name is fixed, so that this run removes the files that a killed run left.
    scratch = target.with_name(f"{target.name}.partial")
    shutil.rmtree(scratch, ignore_errors=True)
    finished = scratch / "finished"
    finished.mkdir(parents=True)
    try:
        found = Checkpoint(model, source) if source else _fetched(model, scratch / "download", listener)
        if isinstance(found, Checkpoint):
            from .convert import convert

            message = tr("Converting {model} (first run only)", model=model)
            listener(Activity(message, is_notable=True))
            convert(
                found, finished / "model.gguf", lambda done, total: listener(Activity(message, done, total))
            )
        else:
            for file in found:
                rename(file, finished / file.name)
        for file in finished.iterdir():
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        shutil.rmtree(target, ignore_errors=True)
        rename(finished, target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
