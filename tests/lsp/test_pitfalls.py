"""Traps of pygls and of editors that no feature's own test would meet."""

import json
import subprocess
import sys

from lsprotocol import types

from intently.lsp.core.documents import Documents
from support.editor import until
from support.model_server import Raw
from support.pipelines import echo

NOISY = """
import logging, sys
from intently.lsp import server, stdio

def create_session(make=server.create_session):
    session = make()
    session.server.feature("noise")(lambda params: print("stray", flush=True) or "answer")
    session.server.feature("unsendable")(lambda params: {1, object()})
    return session

stdio.create_session = create_session
stdio.serve()
"""


def test_two_spellings_of_a_uri_are_one_document_that_keeps_the_editors():
    documents, uri = Documents(), "file:///c%3A/a%20b.yaml"
    documents.open(types.TextDocumentItem(uri, "yaml", 1, ""), "utf-16")
    assert documents.get("file:///C:/a b.yaml").uri == uri


def test_a_print_odd_keys_and_an_unsendable_result_leave_the_stream_whole_and_the_log_quiet(home):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", NOISY], **pipes) as server:

        def answer_to(method, **params):
            body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            server.stdin.flush()
            headers = dict(line.split(b": ") for line in iter(server.stdout.readline, b"\r\n"))
            return json.loads(server.stdout.read(int(headers[b"Content-Length"])))

        answer_to("initialize", processId=None, rootUri=None, capabilities={})
        assert answer_to("noise")["result"] == "answer"
        assert "error" in answer_to("unsendable")
        assert answer_to("intently/pipelines", **{"dry-run": 1, "class": 2})["result"]["pipelines"]
        log = server.communicate()[1]
    assert b"stray" in log and b"unclonedGroups" not in log


async def test_a_think_block_whose_tags_straddle_chunks_is_not_streamed(start_editor, home, model):
    pieces = ["<thi", "nk>secret</th", "ink>", "Answer"]
    events = [{"message": {"content": piece}, "done": piece == "Answer"} for piece in pieces]
    model.reply = lambda _: Raw([json.dumps(event).encode() + b"\n" for event in events])
    home.own(echo(output="dialog"))
    editor = await start_editor("extended")
    await editor.finish("demo", editor.open(home.file("notes.txt", "text")), "text")
    assert editor.results == ["Answer"] and all("Answer".startswith(one.text) for one in editor.streamed)


async def test_a_name_clash_ends_when_the_other_file_does(editor, home):
    other, uri = home.own(echo(), "a.yaml"), editor.open(home.own(echo(), "b.yaml"), language="yaml")
    await until(lambda: uri in editor.diagnostics and editor.diagnostics[uri].diagnostics)
    other.unlink()
    editor.type(uri, len(editor.texts[uri]), "\n")
    assert await editor.diagnosed(uri) == []
