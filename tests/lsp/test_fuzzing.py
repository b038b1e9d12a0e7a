"""Every request gets a result at any position of any text, and the server's copy never drifts."""

import os
import random
from contextlib import suppress

import pytest
from lsprotocol import types
from lsprotocol.converters import get_converter
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from support.fuzzing import PIPELINES, PROGRAMS
from support.fuzzing_handlers import requests

CONVERTER = get_converter()
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "25"))
TYPED = [*"'\"{}[(:|-#&*@~$\\\t 😋文\ufeff\u2028\x00", "\n", "\r\n", "\r", "", "@~ $", "\n  - "]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("name", "seeds"), [("a.yaml", PIPELINES), ("a.ibci", PROGRAMS)], ids=["yaml", "ibci"]
)
async def test_any_typing_and_any_position(start_editor, home, encoding, name, seeds):
    editor, chance = await start_editor(encoding=encoding), random.Random(name + encoding)
    uri = editor.open(home.in_workspace("", name), language=name[2:])

    def position():
        line = chance.choice([chance.randrange(editor.texts[uri].count("\n") + 1), 10**6])
        return {
            "line": line,
            "character": chance.choice([0, chance.randrange(30), chance.randrange(30), 10**6]),
        }

    for round_ in range(ROUNDS):
        if round_ % 4 == 0:
            editor.type(uri, 0, chance.choice(seeds), len(editor.texts[uri]))
        at = chance.randrange(len(editor.texts[uri]) + 1)
        editor.type(uri, at - editor.texts[uri].startswith("\r\n", at - 1), chance.choice(TYPED))
        for method, params in requests(uri, position(), position()):
            try:
                kind = types.METHOD_TO_TYPES.get(method, [None] * 3)[2]
                typed = CONVERTER.structure(params, kind) if kind else params
                await editor.client.protocol.send_request_async(method, typed)
            except JsonRpcException as error:
                assert error.code == types.LSPErrorCodes.RequestFailed.value, (
                    method,
                    params,
                    editor.texts[uri],
                )
        await editor.diagnosed(uri)
    assert editor.messages == []


@pytest.mark.parametrize("method", ["preview", "trace", "test", "pipelines", "runs", "cases"])
async def test_our_own_requests_take_any_params(editor, home, method):
    uri = editor.open(home.in_workspace(PIPELINES[0]), language="yaml")
    for value in (None, -1, "", "../*", "file:///a%00", [1], {"line": "x"}, {"line": -5, "character": 1.5}):
        for params in ({"uri": value, "id": value}, {"uri": uri, "position": value}):
            with suppress(JsonRpcInvalidParams):
                await editor.request(method, **params)
    assert editor.messages == []
