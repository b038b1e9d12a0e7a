"""Evaluating a workflow from an editor: in a grid, and through standard LSP."""

import threading

import pytest
from lsprotocol import types

from support.editor import until
from support.model_server import ScriptedModel, failure
from support.pipelines import arg, echo, pipeline, step, val

ROWS = [(f"{label} {number}", label) for number in range(6) for label in ("bug", "idea")]
PROGRAM = "import editor\nstr text = editor.selection()\nprint(@~ $text ~)"


@pytest.fixture
def small():
    with ScriptedModel(lambda user: "Bug.") as server:
        yield server


@pytest.fixture(autouse=True)
def two_models(home, model, small):
    model.reply = lambda user: user.split()[0]
    home.configure(
        cluster=[home.node | {"model": "large"}, home.node | {"model": "small", "host": small.url}]
    )
    home.file("rows.csv", "kind,id,ticket,label\n" + "".join(f"a,1,{text},{label}\n" for text, label in ROWS))


class Grid:
    """Stands for an extension with a grid. It takes the first option, unless `answers` names others."""

    def __init__(self, editor):
        self.editor, self.picks, self.ids, self.answers = editor, [], [], {}
        editor.client.feature("intently/pick")(lambda params: self._pick(params))
        editor.client.feature("intently/evaluationChanged")(lambda params: self.ids.append(params.id))

    def _pick(self, params):
        self.picks.append(params)
        for word, options in self.answers.items():
            if word in params.prompt:
                return options and [params.options.index(option) for option in options]
        return [0] if params.picked is None else params.picked

    async def evaluate(self, uri):
        await self.editor.click(uri, "Evaluate")
        await self.editor.idle(uri)
        return await self.ask("evaluation") if self.ids else None

    async def ask(self, method, **params):
        return await self.editor.request(method, id=self.ids[-1], **params)


@pytest.fixture
async def grid(start_editor):
    return Grid(await start_editor("extended", also=("pick", "evaluation")))


def figures(page):
    return {figure.label: figure.values for figure in page.figures}


async def test_only_a_workflow_with_input_and_a_model_call_has_the_lens(editor, home):
    cases = {
        "a.yaml": (echo(), True),
        "b.yaml": (echo("value"), False),
        "c.yaml": (pipeline(step("tag_a", "Hello", "small")), False),
        "d.yaml": (pipeline(step("tag_a", "{x}", "small", val("x", "arg_x")), args=[arg("arg_x")]), True),
        "a.ibci": (PROGRAM, True),
        "b.ibci": ("import editor\nprint(editor.selection())", False),
        "c.ibci": ("print(@~ Hello ~)", False),
    }
    for name, (text, has_lens) in cases.items():
        uri = editor.open(home.file(name, text))
        titles = [lens.command.title for lens in await editor.ask("codeLens", uri, types.CodeLensParams)]
        assert "Run" in titles and ("Evaluate" in titles) == has_lens, name


async def test_the_grid_gets_scores_pages_and_filters_and_the_choices_are_remembered(grid, home):
    uri = grid.editor.open(home.own(echo()))
    page = await grid.evaluate(uri)
    assert [pick.options[0] for pick in grid.picks] == ["rows.csv", "ticket", "label", "large"]
    assert (page.status, page.done, page.total, page.columns) == ("done", 24, 24, ["large", "small"])
    assert figures(page)["Rate"] == ["100%", "50%"] and "`large` is better than `small`" in page.message
    page = await grid.ask("evaluation", filter="failures", start=2, limit=2)
    assert (page.matching, [row.row for row in page.rows]) == (6, [5, 7])
    assert [tuple(cell) for cell in page.rows[0].cells] == [("right", "idea"), ("wrong", "Bug.")]
    assert (grid.editor.edits, grid.editor.results, grid.editor.clipboard) == ([], [], "")

    grid.answers = {"expected": ["kind"], "models": ["small"]}
    await grid.evaluate(uri)
    grid.answers = {}
    page = await grid.evaluate(uri)
    assert (page.columns, page.rows[0].expected) == (["small"], "a")
    assert (await grid.ask("evaluation", filter="differences")).rows == []


async def test_each_cell_opens_its_own_trace_until_the_grid_closes(grid, home, small):
    small.reply = lambda user: failure(400, "No luck")
    page = await grid.evaluate(grid.editor.open(home.own(echo())))
    assert page.rows[0].cells[1].verdict == "failed" and "No luck" in page.rows[0].cells[1].text
    assert (await grid.editor.request("runs")).runs == []
    cells = [(0, 0), (0, 1), (1, 0), (0, 0)]
    ids = [(await grid.ask("evaluationTrace", row=row, column=column)).id for row, column in cells]
    traces = [await grid.editor.request("trace", id=id_) for id_ in ids[:3]]
    assert [(one.query, one.status) for one in traces] == [
        ("bug 0", "ok"),
        ("bug 0", "failed"),
        ("idea 0", "ok"),
    ]
    assert ids[3] == ids[0] and len((await grid.editor.request("runs")).runs) == 3
    assert "has not run" in (await grid.ask("evaluationTrace", row=99, column=5)).reason
    await grid.ask("closeEvaluation")
    assert await grid.ask("evaluation") is None


async def test_with_traces_off_nothing_is_kept(grid, home):
    uri = grid.editor.open(home.own(echo()))
    grid.editor.configure({"traces": False, "codeLenses": False})
    while await grid.editor.ask("codeLens", uri, types.CodeLensParams):
        pass
    await grid.editor.finish("evaluate on examples", uri, 0)
    assert (await grid.ask("evaluation")).status == "done"
    assert "switched off" in (await grid.ask("evaluationTrace", row=0, column=0)).reason
    done = home.run("eval", "--data", "rows.csv", "--query", "ticket", "--expect", "label", "--reuse", "demo")
    assert "Used 12 calls" in done.stderr and "Reused" not in done.stderr


@pytest.fixture
def held(small):
    """The small model answers the first row, and the others once this is set."""
    gate = threading.Event()
    small.reply = lambda user: "bug" if user == "bug 0" or gate.wait(60) else ""
    yield gate
    gate.set()


async def test_a_cancelled_evaluation_goes_on_with_only_the_missing_cells(grid, home, model, held):
    uri = grid.editor.open(home.own(echo()))
    await grid.editor.click(uri, "Evaluate")
    await until(lambda: grid.ids)
    while True:
        seen, page = len(grid.ids), await grid.ask("evaluation")
        if figures(page)["Passed"][0] == "12/12":
            break
        await until(lambda seen=seen: len(grid.ids) > seen)
    assert page.status == "running" and page.rows[1].cells[1] is None
    await grid.ask("cancelEvaluation")
    await grid.editor.idle(uri)
    assert (await grid.ask("evaluation")).status == "stopped"
    held.set()
    await grid.editor.execute(types.Command("", "intently.resumeEvaluation", arguments=[{"id": grid.ids[0]}]))
    await grid.editor.idle(uri)
    assert figures(await grid.ask("evaluation"))["Passed"] == ["12/12", "6/12"]
    assert (len(model.requests), grid.editor.messages) == (12, [])


async def test_standard_lsp_asks_with_buttons_and_shows_the_report_of_a_program(editor, home):
    titles = iter(["rows.csv", "ticket", "label", "Remove large", "Start with small"])
    editor.answer = lambda question: types.MessageActionItem(next(titles))
    uri = editor.open(home.file("sort.ibci", PROGRAM))
    await editor.finish("evaluate on examples", uri, 0)
    (report,) = editor.shown_texts
    assert "small  6/12" in report and "It missed 6 rows" in report and "large" not in report
    assert editor.edits == []


async def test_standard_lsp_offers_to_go_on(editor, home, model, held):
    uri = editor.open(home.own(echo()))
    await editor.click(uri, "Evaluate")
    await until(lambda: len(model.requests) == 12)
    await editor.execute(types.Command("", "intently.cancel"))
    await editor.idle(uri)
    assert "Evaluate again to go on" in editor.messages[-1]
    held.set()
    await editor.click(uri, "Evaluate")
    await editor.idle(uri)
    assert editor.questions[-1].actions[0].title == "Go on"
    assert "12/12" in editor.shown_texts[0] and len(model.requests) < 24


async def test_a_command_that_is_not_allowed_does_not_run(editor, home):
    editor.answer = lambda question: question.actions[-(question.actions[-1].title == "Cancel")]
    steps = step("tag_a", "{q}", "small", val("q", "query_raw")), step("tag_b", "touch ran", "cmd")
    uri = editor.open(home.file(".vibe-action/actions/demo.yaml", pipeline(*steps)))
    await editor.click(uri, "Evaluate")
    await editor.idle(uri)
    assert [question.actions[0].title for question in editor.questions].count("Allow") == 1
    assert not (home.project / "ran").exists()


async def test_a_dismissed_question_or_a_bad_file_opens_no_grid(grid, home):
    uri = grid.editor.open(home.own(echo()))
    grid.answers = {"models": None}
    assert await grid.evaluate(uri) is None and grid.editor.messages == []
    grid.answers = {"file": ["Another file…"]}
    home.file("one.txt", "text\nhello\n")
    for typed, problem in [("gone.csv", "There is no file"), ("one.txt", "needs a column with the input")]:
        grid.editor.typed = typed
        assert await grid.evaluate(uri) is None and problem in grid.editor.messages[-1]
