"""The store of analyses, on real files, and what a request gets when its document changes."""

import os
from dataclasses import replace
from functools import partial
from threading import Event
from unittest.mock import patch

import pytest
from lsprotocol import types

from intently.analysis.cancellation import Cancelled, cancellable
from intently.analysis.ibci.analysis import ProgramAnalysis
from intently.analysis.languages import analyse
from intently.analysis.samples import QUERY, Sample, SampleSources
from intently.analysis.store import AnalysisStore
from intently.exec.library.library import Library
from intently.exec.library.samples import read_sample
from support.editor import until
from support.fuzzing_handlers import InProcessClient, requests
from support.pipelines import echo


@pytest.fixture(autouse=True)
def environment(home):
    with patch.dict(os.environ, HOME=str(home.folder), clear=True):
        yield


@pytest.fixture
def store():
    return AnalysisStore()


@pytest.fixture
def get(store, home):
    def get(path, text=None, picked=None, **changes):
        library = Library([home.project], home.project)
        samples = SampleSources(picked or {}, partial(read_sample, home.project, library.setup))
        inputs = replace(library.inputs_for(path, samples), **changes)
        analysis = store.analysis(path.read_text(encoding="utf-8") if text is None else text, inputs)
        if analysis:
            assert isinstance([*analysis.diagnostics, *analysis.features.late_diagnostics()], list)
        return analysis

    return get


def test_one_text_has_one_analysis_and_a_draft_does_not_replace_it(get, home):
    path = home.file("a.ibci", "int a = 1\n")
    first = get(path)
    assert get(path, "int a = 'x'\n", is_draft=True).diagnostics
    assert get(path) is first
    assert get(path, "int a = 'x'\n").diagnostics


def test_a_changed_new_or_deleted_import_drops_the_analysis(get, home):
    path = home.file("a.ibci", "import lib\nint a = lib.n\n")
    assert get(path).diagnostics
    lib = home.file("lib.ibci", "int n = 1\n")
    valid = get(path)
    assert not valid.diagnostics
    home.file("unrelated.ibci", "int n = 1\n")
    assert get(path) is valid
    home.file("lib.ibci", "str n = 'x'\n")
    assert get(path).diagnostics
    lib.unlink()
    assert "lib" in get(path).diagnostics[0].message


def test_a_new_pipeline_drops_the_analysis_of_a_program_that_names_it(get, home):
    path = home.file("a.ibci", 'import pipeline\npipeline.run("mine", "x")\n')
    assert get(path).diagnostics
    home.own(echo(name="mine"))
    assert not get(path).diagnostics


def test_a_changed_sample_or_config_drops_the_analysis(get, home):
    path = home.file("a.yaml", f"# intently: sample-file = in.txt\n{echo()}")
    assert get(path).features.samples.problems
    home.file("in.txt", "one")
    assert get(path).features.samples.by_name[QUERY].text == "one"
    assert get(path, picked={QUERY: Sample("picked")}).features.samples.by_name[QUERY].text == "picked"
    before = get(path)
    assert get(path) is before
    home.configure(action={"system": "Be brief."})
    assert get(path) is not before


def test_an_open_file_keeps_its_analysis_however_many_others_are_analysed(get, store, home):
    opened, closed = home.file("open.ibci", "int a = 1\n"), home.file("closed.ibci", "int a = 1\n")
    store.open(str(opened))
    before = get(opened), get(closed)
    for number in range(300):
        get(home.project / f"{number}.ibci", "")
    assert get(opened) is before[0]
    assert get(closed) is not before[1]


def test_unrelated_yaml_is_parsed_once(get, home):
    path = home.file("chart.yaml", "version: 0.0.1\nkind: chart\n")
    with patch("intently.analysis.store.analyse", wraps=analyse) as counted:
        assert get(path) is get(path) is None
        assert counted.call_count == 1
        assert get(path, echo()) is not None


def test_a_pipeline_that_was_cancelled_at_any_point_gives_the_same_diagnostics(get, home):
    text = echo(run="nope")
    expected, stops = get(home.file("whole.yaml", text)).diagnostics, 0
    while True:
        path, calls = home.project / f"{stops}.yaml", iter(range(stops))

        def check(calls=calls):
            if next(calls, None) is None:
                raise Cancelled

        try:
            with cancellable(check):
                get(path, text)
            break
        except Cancelled:
            assert get(path, text).diagnostics == expected
            stops += 1
    assert stops > 5


async def opened(home, name, text):
    client, uri = InProcessClient(), home.file(name, text).as_uri()
    await client.ask(("initialize", {"rootUri": home.project.as_uri(), "capabilities": {}}))
    document = {"uri": uri, "languageId": "", "version": 0, "text": text}
    client.send(method="textDocument/didOpen", params={"textDocument": document})
    await client.settled()
    return client, uri


START = {"line": 0, "character": 0}


@pytest.mark.parametrize(("name", "text"), [("a.ibci", "int a = 1\nprint(a)\n"), ("a.yaml", echo())])
async def test_diagnostics_and_every_request_share_one_analysis(home, name, text):
    with patch("intently.analysis.store.analyse", wraps=analyse) as counted:
        client, uri = await opened(home, name, text)
        await client.ask(*requests(uri, START, START))
    assert [call.args[0] for call in counted.call_args_list if not call.args[1].is_draft] == [text]


@pytest.mark.parametrize(
    ("method", "code"),
    [
        ("$/cancelRequest", types.LSPErrorCodes.RequestCancelled),
        ("textDocument/didChange", types.LSPErrorCodes.ContentModified),
        ("textDocument/didClose", types.LSPErrorCodes.ContentModified),
    ],
)
async def test_a_stopped_request_is_answered_while_its_work_is_still_busy(home, method, code):
    client, uri = await opened(home, "a.ibci", "int a = 1\n")
    is_busy, go = Event(), Event()
    with patch.object(ProgramAnalysis, "hover", lambda *_: is_busy.set() or (go.wait(60) and None)):
        client.send(
            id=7, method="textDocument/hover", params={"textDocument": {"uri": uri}, "position": START}
        )
        await until(is_busy.is_set)
        changed = {"textDocument": {"uri": uri, "version": 1}, "contentChanges": [{"text": ""}]}
        client.send(method=method, params={"id": 7} | changed)
        reply = await until(lambda: next((one for one in client.received if one.get("id") == 7), None))
        go.set()
    assert reply["error"]["code"] == code.value
    await client.settled()


async def test_code_actions_do_not_check_the_programs_that_they_offer(home):
    home.file(".vibe-action/actions/slow.ibci", "print(1)\n")
    client, uri = await opened(home, "a.txt", "hello")
    range_ = {"start": START, "end": {"line": 0, "character": 2}}
    params = {"textDocument": {"uri": uri}, "range": range_, "context": {"diagnostics": []}}
    with patch.object(ProgramAnalysis, "_program", side_effect=AssertionError):
        (actions,) = await client.ask(("textDocument/codeAction", params))
    assert "intently: slow" in [action["title"] for action in actions]
