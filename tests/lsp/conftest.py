import pytest

from support.capabilities import capabilities
from support.editor import Editor


@pytest.fixture
async def start_editor(home):
    editors = []

    async def start(
        profile="plain", encoding="utf-16", root=home.project, process_id=None, also=(), locale=None
    ):
        """`also` names more of our extensions for the editor to announce."""
        declared = capabilities(profile, encoding)
        if also:
            declared.experimental["intently"] |= dict.fromkeys(also, True)
        editors.append(Editor())
        await editors[-1].start(root, declared, process_id, locale)
        return editors[-1]

    yield start
    for started in editors:
        await started.stop()


@pytest.fixture
async def editor(start_editor):
    return await start_editor()
