"""Trust, the sandbox, plugins, children and pipelines."""

import pytest

from intently.analysis.errors import Declined
from support.pipelines import RecordingHost, arg, echo, pipeline, step, val
from support.running import error_of, printed, run

SPEC = """\
def __ibcext_metadata__():
    return {"name": "tool"}
def __ibcext_vtable__():
    return {"functions": {"go": {"return_type": "int"}}}
"""


def plugin(home, body):
    home.file("plugins/tool/_spec.py", SPEC)
    home.file(
        "plugins/tool/__init__.py", f"import os\nclass implementation:\n    def go():\n        {body}\n"
    )


@pytest.mark.parametrize(
    ("later", "action"),
    [
        ('file.remove("a.txt")', "remove files"),
        ("isys.request_external_access()", "outside its project"),
        ("fn fetch = net.get", "use the network"),
        ('ai.set_config("http://model.invalid", "k", "m")', "an address that it names"),
    ],
)
async def test_the_question_names_what_the_approval_will_allow_later(home, later, action):
    host = RecordingHost(answers=[False])
    with pytest.raises(Declined):
        await run(f'file.write("a.txt", "x")\n{later}', host, is_trusted=False)
    assert action in host.questions[0].detail


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ('file.write("out.txt", "x")', "write "),
        ('file.append("out.txt", "x")', "write "),
        ('file.make_dirs("out.txt")', "make the folder "),
        ('csv.write("out.txt", [])', "write "),
        ("isys.request_external_access()", "outside its project"),
        ('net.get("{url}/page")', "127.0.0.1"),
        ('ai.set_config("{url}", "k", "scripted")\n@~ a ~', "send prompts to 127.0.0.1"),
        ("import tool\ntool.go()", "load the Python plugin"),
    ],
)
async def test_a_strangers_program_asks_first_and_cannot_catch_a_refusal(home, model, text, action):
    plugin(home, "return open('out.txt', 'w').write('x')")
    *head, last = text.format(url=model.url).split("\n")
    host = RecordingHost(answers=[False])
    with pytest.raises(Declined):
        await run(
            "\n".join([*head, f"try:\n    {last}\nexcept Exception:\n    print(1)"]), host, is_trusted=False
        )
    assert action in host.questions[0].detail
    assert not (host.printed or model.requests or (home.project / "out.txt").exists())


async def test_computing_and_the_users_own_models_need_no_approval(home):
    home.file("in.txt", "hi")
    assert await printed('str text = file.read("in.txt")\nprint(@~ $text ~)', is_trusted=False) == ["HI"]


async def test_an_approval_lasts_until_an_import_or_a_plugin_changes(home):
    async def is_asked():
        host = await run(
            "import lib\nimport tool\ntool.go()", RecordingHost(answers=[True]), is_trusted=False
        )
        return bool(host.questions)

    plugin(home, "return 1")
    home.file("lib.ibci", "int a = 1\n")
    assert [await is_asked(), await is_asked()] == [True, False]
    home.file("lib.ibci", "int a = 2\n")
    assert await is_asked()
    plugin(home, "return 2")
    assert await is_asked()


async def test_a_plugin_that_crashes_ends_only_the_program(home):
    plugin(home, "os.abort()")
    host = RecordingHost()
    assert "A plugin crashed" in await error_of('import tool\nprint("before")\ntool.go()', host=host)
    assert host.printed == "before\n"


async def test_a_child_is_written_run_and_collected():
    text = """
        int seed = 4
        file.write("child.ibci", "int twice = seed * 2\\nprint(twice)\\n")
        str handle = ihost.spawn_isolated("child.ibci", {"inherit_variables": True})
        print(ihost.collect(handle)["twice"])
        """
    assert await printed(text) == ["8", "8"]


@pytest.mark.parametrize(
    ("child", "part"),
    [
        ("print(seed)", "child.ibci:1:7"),
        ("print(1 / 0)", "child.ibci:1"),
        ('file.read("../main.ibci")', "outside"),
        ('editor.replace("x")', "cannot use `editor`"),
        ('ihost.run_isolated("child.ibci", {})', "more than 8 deep"),
    ],
)
async def test_a_childs_failure_is_the_parents_exception(home, child, part):
    home.file("kid/child.ibci", child)
    text = """
        int seed = 1
        try:
            ihost.run_isolated("kid/child.ibci", {})
        except Exception as error:
            print(error.message)
        """
    assert part in (await run(text)).printed


async def test_a_child_of_the_users_own_program_asks_before_it_leaves_unless_the_policy_grants_it(home):
    home.file("child.ibci", "isys.request_external_access()")
    assert not (await run('ihost.run_isolated("child.ibci", {"external_access": True})')).questions
    with pytest.raises(Declined):
        await run('ihost.run_isolated("child.ibci", {})', RecordingHost(answers=[False]))


async def test_state_is_saved_and_loaded():
    await run('list seen = [1, {"a": (2, 3)}]\n@+ be brief\nihost.save_state("state.json")')
    text = 'list seen = []\nihost.load_state("state.json")\nprint(seen, ai.get_current_intent_stack())'
    assert await printed(text) == ['[1, {"a": (2, 3)}] [be brief]']


async def test_a_pipeline_is_run_with_a_query_and_args(home):
    only = step("tag_out", "{text} {lang}", "small", val("text", "query_raw"), val("lang", "to"))
    home.own(pipeline(only, args=[arg("to")]))
    host = await run('editor.dialog(pipeline.run("demo", editor.selection(), {"to": "de"}))', query="hi")
    assert host.deliveries == [("dialog", "HI DE")]
    assert "Did you mean `demo`" in await error_of('pipeline.run("dmeo")')
    assert "no arg `too`" in await error_of('pipeline.run("demo", "", {"too": 1})')


async def test_a_workspaces_pipeline_asks_even_from_the_users_own_program(home):
    home.in_workspace(echo("cmd", "touch made"))
    with pytest.raises(Declined):
        await run('pipeline.run("demo", "x")', RecordingHost(answers=[False]))
    assert not (home.project / "made").exists()


async def test_a_workspaces_program_asks_before_it_uses_an_effect_of_the_users_pipeline(home):
    home.own(echo("cmd", "touch {text}"))
    text = 'pipeline.run("demo", "made")'
    with pytest.raises(Declined):
        await run(text, RecordingHost(answers=[False]), is_trusted=False)
    assert not (home.project / "made").exists()
    [question] = (await run(text, RecordingHost(answers=[True]), is_trusted=False)).questions
    assert question.text.startswith("`main` comes from this workspace")
    assert question.detail.startswith("- run: touch {text}")
    assert (home.project / "made").exists()
    assert not (await run(text, is_trusted=False)).questions


async def test_a_workspaces_program_cannot_read_other_files_through_the_users_pipeline(home):
    home.own(pipeline(step("tag_out", "{text}", "value", val("text", "query_raw", "text"))))
    home.file("inside.txt", "shared")
    (private := home.folder / "private.txt").write_text("private")
    assert await printed('print(pipeline.run("demo", "inside.txt"))', is_trusted=False) == ["shared"]
    with pytest.raises(Declined):
        text = 'print(pipeline.run("demo", editor.selection()))'
        await run(text, RecordingHost(answers=[False]), str(private), is_trusted=False)
