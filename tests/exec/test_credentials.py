import pytest

from intently.exec.system.credentials import without_credentials


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("https://ann:p@ss@example.test/a", "https://example.test/a"),
        ("https://token@example.test", "https://example.test"),
        ("https://ann:pa/ss@example.test/a", "https://example.test/a"),
        ("no 'https://example.test/a?key=1&b=2' here", "no 'https://example.test/a?…' here"),
        ("https://example.test:8443/@ann", "https://example.test:8443/@ann"),
        ("git@example.test:a/b.git", "git@example.test:a/b.git"),
    ],
)
def test_without_credentials(text, shown):
    assert without_credentials(text) == shown
