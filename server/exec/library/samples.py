"""Reads sample files. A comment in an untrusted file can name one, so it must be in the workspace."""

import os
import re
from pathlib import Path

from ...analysis.errors import IntentlyError
from ...analysis.messages import tr
from ...analysis.samples import MAX_SAMPLE_BYTES, Sample
from ..system.files import read_source
from ..system.paths import is_file, real
from ..workflow import Setup


def sample_of_file(path: Path, text: str) -> Sample:
    from ..readers.documents import HTML_EXTENSIONS

    is_converted = path.suffix.lower() in HTML_EXTENSIONS or text.startswith("%PDF")
    return Sample(text.removeprefix("\ufeff"), os.path.realpath(path), not is_converted)


def read_sample(workspace: Path | None, setup: Setup, written: str) -> Sample:
    if re.match(r"\w\w+://|\\\\|//", written):
        raise IntentlyError(
            tr("An address is never fetched. Save the text in the project, and name that file.")
        )
    if workspace is None:
        raise IntentlyError(tr("Open the folder that holds it."))
    not_in_workspace = IntentlyError(tr("It is outside the workspace. Copy it in, or pick it in the editor."))
    if "\0" in written or not Path(os.path.normpath(workspace / written)).is_relative_to(workspace):
        raise not_in_workspace
    path = real(workspace / written)
    if not path.is_relative_to(real(workspace)):
        raise not_in_workspace
    if not is_file(path):
        raise IntentlyError(
            tr("It is not a regular file. Paths are relative to {workspace}.", workspace=workspace)
        )
    text = setup.buffer(path)
    if (path.stat().st_size if text is None else len(text)) > MAX_SAMPLE_BYTES:
        raise IntentlyError(
            tr(
                "It is larger than {limit:,} bytes. Use a part of it.",
                limit=MAX_SAMPLE_BYTES,
            )
        )
    return sample_of_file(path, read_source(path) if text is None else text)
