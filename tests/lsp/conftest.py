import pytest

from support.capabilities import capabilities
from support.editor import Editor


@pytest.fixture
async def start_editor(home):
    editors = []

    async def start(profile="plain", encoding="utf-16", root=home.project, process_id=None):
        editors.append(Editor())
        await editors[-1].start(root, capabilities(profile, encoding), process_id)
        return editors[-1]

    yield start
    for started in editors:
        await started.stop()


@pytest.fixture
async def editor(start_editor):
    return await start_editor()
