import json

import pytest

from intently.analysis.config.model import Config, Node
from intently.analysis.keys import MARK
from intently.analysis.text import quoted, shorten
from intently.exec.system.secrets import Secrets, current_secrets

KEY = "Zq7-a1B2c3D4e5F6g7H8"


def hide(text, **node):
    return Secrets(Config(nodes=(Node("openai", "m", **node),))).hide(text)


@pytest.mark.parametrize(
    "node",
    [
        {"api_key": "${MINE}"},
        {"headers": (("Authorization", f"Bearer {KEY}"),)},
        {"headers": (("X-Tenant", "id=${MINE}"),)},
        {"host": f"https://box/v1?key={KEY}"},
        {"host": "https://box/v1?code=${MINE}"},
        {"host": "https://box/${MINE}/v1"},
        {"host": "https://me:${MINE}@box"},
        {"host": "${ADDRESS}"},
        {"extra_body": json.dumps({"auth": [{"accessToken": KEY}]})},
    ],
)
def test_each_place_of_a_node_can_hold_a_key(monkeypatch, node):
    monkeypatch.setenv("MINE", KEY)
    monkeypatch.setenv("ADDRESS", f"https://box?token={KEY}")
    assert hide(f"<{KEY}>") == f"<{KEY}>"
    assert hide(f"<{KEY}>", **node) == f"<{MARK}>"


@pytest.mark.parametrize("host", ["http://${BOX}:11434/v1", "${BOX}"])
def test_a_server_s_name_is_no_key(monkeypatch, host):
    monkeypatch.setenv("BOX", "gpu-box-17.lan")
    assert hide("at gpu-box-17.lan", host=host) == "at gpu-box-17.lan"


@pytest.mark.parametrize("kept", range(4, len(KEY)))
def test_what_shortening_leaves_of_a_key_is_hidden(kept):
    assert hide(shorten(f"x {KEY}", 2 + kept), api_key=KEY) == f"x {MARK}…"
    assert hide(quoted(f"x {KEY}", 2 + kept) + ".", api_key=KEY) == f"'x {MARK}…'."
    assert hide(f"a\n…\n{KEY[-kept:]} b", api_key=KEY) == f"a\n…\n{MARK} b"


@pytest.mark.parametrize(
    "text",
    [
        "/a?sort_key=created_at&page_token=a1b2c3d4e5",
        "/a?key=created_at",
        "/a?key=createdAt&monkey=12345678",
        "/a?token=${MY_TOKEN}",
        "postgres://me:${PASSWORD}@box",
        "http://box:114…",
        "task-0123456789-0123456789-0",
    ],
)
def test_ordinary_text_stays(text):
    assert hide(text) == text


@pytest.mark.parametrize(
    ("before", "key", "after"),
    [
        ("/a?key=", "AIzaSyD4e5F6g7H8", "&b=c"),
        ("/a?b=c&api_key=", "abcdefghij", ""),
        ("/a?X-Amz-Signature=", "0a1b2c3d4e", ""),
        ("redis://me:", "pass", "@box"),
        ("redis://me:", "hunt", "…"),
        (" ", "sk-a1b2c3d4e5f6", "…"),
    ],
)
def test_an_unknown_key_is_found_by_its_form(before, key, after):
    assert hide(before + key + after) == before + MARK + after


@pytest.mark.parametrize(
    "line",
    [
        f"api_key: {KEY}",
        f"api_key:{KEY}",
        f'api_key: "{KEY}',
        "api_key: ${MINE}",
        f"headers: {{Authorization: Bearer {KEY}}}",
        f"host: https://box/v1?key={KEY}&a=b",
        f"host: https://me:{KEY}@box",
    ],
)
def test_a_config_with_errors_still_gives_its_keys(tmp_path, monkeypatch, line):
    config = tmp_path / "config.yaml"
    config.write_text(f"cluster:\n  - model: long-model-1\n    {line}\n    parallel: lots\n", "utf-8")
    monkeypatch.setenv("VIBE_CONFIG", str(config))
    monkeypatch.setenv("MINE", KEY)
    assert current_secrets().hide(f"<{KEY}> long-model-1") == f"<{MARK}> long-model-1"
