"""The library of pipelines and programs that commands see from the current folder."""

import asyncio
from pathlib import Path

from ..analysis.config.model import Group
from ..analysis.messages import tr
from ..exec.library.library import Library
from ..exec.workflow import Setup
from .output import Output


def library_here(setup: Setup | None = None) -> Library:
    return Library.around(Path.cwd(), setup)


def fetch_group(library: Library, group: Group, output: Output) -> None:
    if library.needs_clone(group):
        output.note(tr("Cloning the group `{name}`…", name=group.name))
    asyncio.run(library.fetch(group))
