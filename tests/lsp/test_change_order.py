"""Changes that arrive out of order are put in order, and a text in doubt gets no edit."""

import random
from itertools import permutations

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from intently.analysis.text import Span
from intently.lsp.core.change_log import MAX_VERSIONS
from intently.lsp.core.documents import Documents
from support.editor import until
from support.pipelines import echo

URI = "file:///a.txt"


def typed(version, column, text, end=None, uri=URI):
    range_ = types.Range(types.Position(0, column), types.Position(0, column if end is None else end))
    change = types.TextDocumentContentChangePartial(range=range_, text=text)
    return types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(version, uri), [change])


def whole(version, text):
    change = types.TextDocumentContentChangeWholeDocument(text)
    return types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(version, URI), [change])


def opened(documents, text="a"):
    return documents.open(types.TextDocumentItem(URI, "plaintext", 1, text), "utf-16")


def after(*changes):
    documents = Documents()
    document = opened(documents)
    for change in changes:
        documents.change(change)
    return document.snapshot.text, document.snapshot.version, document.snapshot.is_in_doubt


def test_every_order_of_arrival_gives_the_editors_text():
    changes = [
        typed(2, 1, "b😋"),
        whole(3, "xb😋"),
        typed(4, 4, "c\r\nd"),
        typed(5, 0, "", 2),
        typed(6, 2, "e"),
    ]
    changes[2].content_changes = [*changes[2].content_changes, *typed(4, 5, "!").content_changes]
    assert {after(*order) for order in permutations(changes)} == {("😋ec!\r\nd", 6, False)}


def test_a_long_shuffled_burst_gives_the_editors_text():
    text = "abcdefghij" * 10
    changes = [typed(at + 1, at, text[at]) for at in range(1, len(text))]
    random.Random(1).shuffle(changes)
    assert after(*changes) == (text, len(text), False)


@pytest.mark.parametrize("versions", [(5, 90), (1, 1), (2, 2)])
def test_versions_may_skip_numbers_or_repeat(versions):
    assert after(typed(versions[0], 1, "b"), typed(versions[1], 2, "c")) == ("abc", versions[1], False)


def test_after_a_late_change_a_gap_is_in_doubt_until_it_is_filled():
    changes = [typed(3, 2, "c"), typed(2, 1, "b"), typed(5, 4, "e")]
    assert after(*changes) == ("abce", 5, True)
    assert after(*changes, typed(4, 3, "d")) == ("abcde", 5, False)
    assert after(*changes, *(typed(6 + more, 0, "") for more in range(MAX_VERSIONS)))[2]


@pytest.mark.parametrize("late", [0, 2, MAX_VERSIONS], ids=["before opening", "too old", "repeated"])
def test_a_change_with_no_place_is_not_applied_and_only_the_whole_text_ends_the_doubt(late):
    last = MAX_VERSIONS + 9
    changes = [*(typed(version, 0, "") for version in range(3, last + 1)), typed(late, 0, "late")]
    assert after(*changes) == ("a", last, True)
    assert after(*changes, typed(last + 1, 1, "b")) == ("ab", last + 1, True)
    assert after(*changes, whole(last + 1, "new")) == ("new", last + 1, False)


def test_a_change_that_overtakes_the_opening_leaves_doubt_until_the_next_opening():
    documents = Documents()
    documents.change(typed(2, 1, "b"))
    assert [opened(documents).snapshot.is_in_doubt for _ in range(2)] == [True, False]


def test_a_buffer_that_neovim_renames_edits_and_saves_is_not_in_doubt():
    documents = Documents()
    documents.change(typed(7, 1, "b"))
    document = documents.open(types.TextDocumentItem(URI, "plaintext", 0, "ab"), "utf-16")
    documents.change(typed(9, 2, "c"))
    assert (document.snapshot.text, document.snapshot.is_in_doubt) == ("abc", False)


def test_a_selection_made_while_a_change_was_missing_is_lost():
    documents = Documents()
    document = opened(documents, "one two")
    documents.change(typed(3, 99, "!"))
    with document.anchored(Span(4, 7)) as anchor:
        documents.change(typed(2, 0, "new "))
    assert (document.snapshot.text, anchor.is_intact) == ("new one two!", False)


async def test_a_run_sees_and_replaces_the_text_in_its_right_order(editor, home):
    home.own(echo())
    uri = editor.open(home.file("a.txt", "a"))
    for version in (2, 4, 3, 5):
        editor.client.text_document_did_change(typed(version, version - 1, "abcde"[version - 1], uri=uri))
    editor.texts[uri], editor.versions[uri] = "abcde", 5
    await editor.finish("demo", uri, "bcd")
    assert (editor.texts[uri], editor.messages) == ("aBCDe", [])


async def test_a_text_in_doubt_gets_no_edit_of_any_kind_until_it_is_opened_again(editor, home):
    home.own(echo())
    path = home.file("a.ibci", "int count = 1\nprint(count)\nprint(cuont)\n")
    uri = editor.open(path)
    typo, name = editor.range_of(uri, "cuont"), editor.range_of(uri, "count").start

    async def offers():
        fixes = await editor.actions(uri, typo, only=[types.CodeActionKind.QuickFix])
        return bool(fixes), bool(await editor.ask("completion", uri, types.CompletionParams, typo.start))

    editor.client.text_document_did_change(typed(0, 0, "lost", uri=uri))
    await until(lambda: editor.messages)
    assert await offers() == (False, False)
    with pytest.raises(JsonRpcException, match=r"a\.ibci out of order"):
        await editor.ask("rename", uri, types.RenameParams, name, "total")
    await editor.finish("demo", uri, "cuont")
    assert (editor.edits, len(editor.shown)) == ([], 1)
    assert "Close the file and open it again" in str(editor.messages[0])

    editor.close(uri)
    editor.open(path)
    assert await offers() == (True, True)
    await editor.finish("demo", uri, "cuont")
    assert "CUONT" in editor.texts[uri]
