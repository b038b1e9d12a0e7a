"""Drives the language server in this process, where a fuzzer sees which lines an input reaches."""

import asyncio
import json
import logging
import os
import re
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import Mock, patch

from lsprotocol import types
from pygls.protocol import default_converter

from intently.lsp.server import create_session
from support.capabilities import CODECS, declared_by
from support.cluster import refusing_url
from support.home import Home

REFUSED = types.LSPErrorCodes.RequestFailed.value
NAMES = {"y": ".vibe-action/actions/a.yaml", "i": "a.ibci", "c": ".vibe-action/config.yaml"}
LISTINGS = ("pipelines", "runs", "trace", "cases")
CLIENTS = ("vscode", "lsp4ij")
# A new one generates code for each type that it meets, which would be most of the time spent.
CONVERTER = default_converter()


def requests(uri, position, other, diagnostics=(), new_name="名字"):
    """Each request that only looks."""
    document, range_ = {"textDocument": {"uri": uri}}, {"start": position, "end": other}
    at = document | {"position": position}
    plain = ("hover", "completion", "signatureHelp", "definition", "documentHighlight", "prepareRename")
    whole = ("documentSymbol", "foldingRange", "semanticTokens/full", "documentLink", "codeLens")
    context = {"diagnostics": list(diagnostics)}
    return [
        *((f"textDocument/{name}", at) for name in plain),
        *((f"textDocument/{name}", document) for name in whole),
        ("textDocument/references", at | {"context": {"includeDeclaration": True}}),
        ("textDocument/rename", at | {"newName": new_name}),
        ("textDocument/inlayHint", document | {"range": range_}),
        ("textDocument/codeAction", document | {"range": range_, "context": context}),
        ("workspace/symbol", {"query": ""}),
        ("intently/preview", {"uri": uri, "position": position}),
    ]


class InProcessClient:
    """Speaks JSON as on the wire, and keeps each failure that the server would survive."""

    def __init__(self):
        self.session, self.received, self.failures = create_session(), [], []
        self.protocol = self.session.server.protocol
        self.protocol._converter = CONVERTER
        self.protocol.set_writer(self, include_headers=False)
        self.session.server.report_server_error = lambda error, _: self.failures.append(error)
        asyncio.get_running_loop().set_exception_handler(lambda _, context: self.failures.append(context))

    def write(self, data):
        self.received.append(message := json.loads(data))
        if "id" in message and "method" in message:
            result = [None] if message["method"] == types.WORKSPACE_CONFIGURATION else None
            asyncio.get_running_loop().call_soon(lambda: self.send(id=message["id"], result=result))

    def send(self, **fields):
        body = json.dumps({"jsonrpc": "2.0", **fields})
        self.protocol.handle_message(json.loads(body, object_hook=self.protocol.structure_message))

    async def settled(self):
        """What the server has sent, once it has nothing left to do."""
        while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(tasks)
        for failure in self.failures:
            assert getattr(failure, "code", None) == REFUSED, (failure, getattr(failure, "data", None))
        received, self.received = self.received, []
        return received

    async def ask(self, *asked):
        for number, (method, params) in enumerate(asked):
            self.send(id=number, method=method, params=params)
        replies = {one["id"]: one for one in await self.settled() if "method" not in one}
        assert sorted(replies) == list(range(len(asked))), replies
        for number, reply in replies.items():
            assert "error" not in reply or reply["error"]["code"] == REFUSED, (asked[number], reply)
        return [replies[number].get("result") for number in range(len(asked))]


def _positions(text, encoding):
    """The position of each offset where a cursor can be."""
    (codec, unit), line, column, found = CODECS[encoding], 0, 0, {0: (0, 0)}
    for piece in re.finditer(r"(\r\n|\r|\n)|.", text):
        line, column = (line + 1, 0) if piece[1] else (line, column + len(piece[0].encode(codec)) // unit)
        found[piece.end()] = line, column
    return found


def _positions_in(reply, uri):
    """Less those in other files."""
    if isinstance(reply, list):
        return [position for item in reply for position in _positions_in(item, uri)]
    if not isinstance(reply, dict) or reply.get("textDocument", reply).get("uri", uri) != uri:
        return []
    if reply.keys() == {"line", "character"}:
        return [(reply["line"], reply["character"])]
    return _positions_in([value for key, value in reply.items() if key not in ("arguments", "changes")], uri)


def _as_json(line, character):
    return {"line": line, "character": character}


async def _edit_and_ask(project, choices, text, edits):
    uri = (project / NAMES.get(choices[0], "a.yml")).as_uri()
    encoding, client = list(CODECS)[ord(choices[1]) % len(CODECS)], InProcessClient()
    capabilities = declared_by(CLIENTS[ord(choices[2]) % 2]) | {"general": {"positionEncodings": [encoding]}}
    await client.ask(("initialize", {"rootUri": project.as_uri(), "capabilities": capabilities}))
    client.send(method="initialized", params={})
    opened = {"uri": uri, "languageId": "", "version": 0, "text": text}
    client.send(method="textDocument/didOpen", params={"textDocument": opened})
    await client.settled()
    for version, edit in enumerate(edits, 1):
        # The text moves the place too, so that each mutation of it tries another.
        high, low, removed, beyond = map(ord, edit[:4].ljust(4))
        places, typed = _positions(text, encoding), edit[4:]
        first = (high * 128 + low + sum(text.encode())) % len(places)
        start, end = (list(places)[min(at, len(places) - 1)] for at in (first, first + removed % 16))
        range_ = {"start": _as_json(*places[start]), "end": _as_json(*places[end])}
        changed = {"textDocument": {"uri": uri, "version": version}}
        changed["contentChanges"] = [{"range": range_, "text": typed}]
        client.send(method="textDocument/didChange", params=changed)
        text = text[:start] + typed + text[end:]
        assert client.session.documents.get(uri).snapshot.text == text
        sent = await client.settled()
        published = [one["params"] for one in sent if one["method"] == "textDocument/publishDiagnostics"]
        diagnostics = published[-1]["diagnostics"] if published else []

        # A position may be past the end of its line or of the text, or inside a character.
        line, column = places[start]
        cursor = _as_json(line + 10**6 * (beyond == 127), column + beyond % 32)
        replies = await client.ask(*requests(uri, cursor, range_["end"], diagnostics[:2], typed or "名字"))
        strays = set(_positions_in([published, replies], uri)) - set(_positions(text, encoding).values())
        assert not strays, (strays, text)
    client.send(method="textDocument/didSave", params={"textDocument": {"uri": uri}})
    client.send(method="workspace/didChangeWatchedFiles", params={"changes": [{"uri": uri, "type": 2}]})
    await client.ask(*((f"intently/{name}", {"uri": uri}) for name in LISTINGS))
    client.send(method="textDocument/didClose", params={"textDocument": {"uri": uri}})
    await client.settled()


@contextmanager
def _only_looking():
    """Withholds processes and connections, and fails if the server wanted one, even if it carried on."""
    refuse = Mock(side_effect=PermissionError("Looking must have no effect."))
    with patch("subprocess.Popen.__init__", refuse), patch("socket.socket.connect", refuse):
        yield
    refuse.assert_not_called()


@contextmanager
def _no_error_logged():
    log = BufferingHandler(capacity=10**6)
    log.setLevel(logging.ERROR)
    try:
        with patch.object(logging.root, "handlers", [log]):
            yield
    finally:
        # Raised over any other failure, as only the log has the server's traceback.
        for record in log.buffer:
            error = record.exc_info[1] if record.exc_info else None
            if getattr(error, "code", None) != REFUSED:
                raise AssertionError(record.getMessage()) from error


def fuzz_handlers(given):
    """Three characters choose the file, the encoding and the client. The text follows, then NULs and edits.

    An edit's first four characters say where it is, how much it removes, and where the cursor is then.
    """
    text, *edits = given[3:].split("\0")
    with TemporaryDirectory() as folder, refusing_url() as url, _no_error_logged(), _only_looking():
        home = Home(Path(folder).resolve(), url)
        home.file("helper.ibci", "func twice(int n) -> int:\n    return n * 2\n")
        with patch.dict(os.environ, HOME=str(home.folder), OLLAMA_HOST=url, clear=True):
            asyncio.run(_edit_and_ask(home.project, given[:3].ljust(3), text, edits[:3] or [""]))
