"""Runs an IBC-Inter program in the project of a `Home`."""

from pathlib import Path

import pytest

from intently.analysis.errors import IntentlyError
from intently.exec.library.entry import entry_at
from intently.exec.library.library import Library
from intently.exec.library.search_roots import SearchRoot
from intently.exec.workflow import Invocation
from support.home import write
from support.pipelines import RecordingHost
from support.programs import program

MOCKED = 'ai.set_config("TESTONLY", "", "")\n'


async def run(text, host=None, query=None, is_trusted=True, limit=None):
    """The host, which holds what was printed."""
    host, folder = host or RecordingHost(), Path.cwd()
    search_root = SearchRoot(folder, "file", workspace=None if is_trusted else folder)
    entry = entry_at(write(folder / "main.ibci", program(text)), search_root, Library([folder], folder).setup)
    await entry.workflow().run(Invocation(folder, query, limit=limit), entry.approval(), host)
    return host


async def printed(text, **options):
    return (await run(text, **options)).printed.splitlines()


async def mocked(text):
    return await printed(MOCKED + program(text))


async def error_of(text, **options):
    with pytest.raises(IntentlyError) as caught:
        await run(text, **options)
    return str(caught.value)
