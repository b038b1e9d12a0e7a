from threading import Barrier

import pytest

from intently.analysis.errors import Declined, IntentlyError, UsageError
from intently.analysis.vibe.tags import TAGS
from intently.exec.host import StepStarted
from support.model_server import Said
from support.pipelines import RecordingHost, arg, pipeline, run, step, val

pytestmark = pytest.mark.usefixtures("home")


def value_of(*candidates, action="{x}", query=None, args=(), host=None, **given):
    return run(pipeline(step("tag_a", action, "value", *candidates), args=list(args)), query, host, **given)


@pytest.mark.parametrize(
    ("reads", "order"),
    [
        ({"a": "", "b": "", "c": ""}, "cba"),
        ({"a": "", "b": "a", "c": ""}, "cab"),
        ({"a": "", "b": "a", "c": "a"}, "acb"),
        ({"a": "c", "b": "", "c": "b"}, "bca"),
    ],
)
def test_steps_run_in_the_languages_order_and_the_last_gives_the_result(reads, order):
    steps = [step(name, name, "value", *(val("x", other) for other in read)) for name, read in reads.items()]
    host = RecordingHost()
    assert run(pipeline(*steps), host=host) == order[-1]
    assert "".join(event.step for event in host.events if isinstance(event, StepStarted)) == order


def test_a_step_that_is_off_evaluates_nothing_and_is_no_result(home):
    off = step(
        "b",
        "{x}",
        "value",
        val("x", "a", "file:wrote", fail="is:empty"),
        off={"data": "a", "when": "equals:1"},
    )
    assert run(pipeline(step("a", "1"), off)) == "1"
    assert run(pipeline(step("a", "1"), off, step("c", "[{x}]", "value", val("x", "b")))) == "[]"
    assert not (home.project / "wrote").exists()


def test_a_guard_sees_a_steps_value_and_a_write_happens_once(home):
    chooser = step("c", "{x}", "value", val("x", "b", "file:log:append", when="is:int"), val("x", "none"))
    assert run(pipeline(chooser, step("a", "4"), step("b", "{x}2", "value", val("x", "a")))) == "42"
    assert (home.project / "log").read_text() == "42"


def test_a_tag_in_an_argument_is_a_dependency_and_is_computed():
    user = step("a", "{x}", "value", val("x", "-", "replace:-:{b}{system_code_shell}{query}"))
    assert run(pipeline(user, step("b", "{x}:|")), "?") == "{x}:|sh\nbat?"


@pytest.mark.parametrize(
    ("data", "when", "wins"),
    [
        ("x", "", True),
        ("false", "", False),
        ("", "", False),
        ("a", "compare:gt:{system_os}", False),
        ("1", "is:int|equals:true", True),
    ],
)
def test_guards(data, when, wins):
    assert value_of(val("x", data, "default:won|size", when=when), val("x", "lost")).isdigit() == wins


def test_a_guard_takes_a_short_list_as_text_and_passes_a_longer_one():
    assert value_of(val("x", "a\nb", "split", fail="equals:z")) == "a\nb"
    with pytest.raises(IntentlyError, match="Step `tag_a`: `x` is 'a', but its `fail` demands `equals:z`"):
        value_of(val("x", "a", "split", fail="equals:z"))


@pytest.mark.parametrize(
    ("data", "mods", "each", "expected"),
    [
        ("a\r\n\nb\n", None, True, "<a>\n<>\n<b>"),
        ("", None, True, "<>"),
        ("a\nb", None, False, "<a\nb>"),
        ("a,b,", None, {"split": ",", "merge": r"\s"}, "<a> <b>"),
        ("a,b", "split:,", True, "<a\nb>"),
        ("a\nb,c", "split:,", {"split": r"\x1F", "merge": "+"}, "<a\nb>+<c>"),
        ("a\x1fb", None, True, "<a\x1fb>"),
    ],
)
def test_each(data, mods, each, expected):
    assert value_of(val("x", data, mods, each=each), action="<{x}>") == expected


def test_two_each_multiply_and_a_unit_separator_stores_a_list():
    pairs = step(
        "a",
        "{x}{y}",
        "value",
        val("x", "a\nb", each=True),
        val("y", "1,2", each={"split": ",", "merge": r"\x1F"}),
    )
    assert run(pipeline(pairs, step("b", "{x}", "value", val("x", "a", "join:/")))) == "a1/a2/b1/b2"


def test_inserted_data_is_never_searched_or_reduced(model):
    only = step("a", '{{x}} {{"k": {x}}} {{{y}}}', "small", val("x", "query_raw"), val("y", "why"))
    run(pipeline(only), '{y} {"a":{"b":1}}')
    assert model.requests[0].user == '{x} {"k": {y} {"a":{"b":1}}} {why}'
    assert value_of(val("x", "a"), action="{{x}} }}") == "{a} }}"


def test_args():
    args = [
        arg("n", "number"),
        arg("on", "bool", default=True),
        arg("off", "bool"),
        arg("copy", default="{n}"),
        arg("odd", default="{system_os}/x"),
    ]
    candidates = [val(one["name"], one["name"]) for one in args]
    assert (
        value_of(*candidates, action="{n} {on} {off} {copy} {odd}", args=args, n="2e3")
        == "2000 true false 2000 {system_os}/x"
    )
    with pytest.raises(UsageError, match="needs `--n`"):
        value_of(*candidates, action="{n}", args=args)
    with pytest.raises(UsageError, match="needs a number"):
        value_of(*candidates, action="{n}", args=args, n="1,5")


def test_a_path_arg_is_resolved(home):
    (home.project / "link").symlink_to(home.file("real", ""))
    given = {" link ": home.project / "real", "./new": home.project / "new", "~/new": home.folder / "new"}
    for text, path in given.items():
        assert value_of(val("x", "p"), args=[arg("p", "path")], p=text) == str(path)
    with pytest.raises(IntentlyError, match="does not exist"):
        value_of(val("x", "p"), args=[arg("p", "path")], p="new")


def test_query_tags(home):
    path = home.file("src/a b.py", "")
    query = f"copy\r\n# note\r\n{path.as_uri()}\r\n"
    assert value_of(val("x", "query_file_path"), query=query) == str(path)
    assert value_of(val("x", "query_project_path"), query=query) == str(home.project)
    assert value_of(val("x", "query_line"), query=query) == "copy"
    assert (
        value_of(
            val("x", "query_prompt"), val("y", "query_raw"), action="{x}{y}", host=RecordingHost(typed="a")
        )
        == "aa"
    )
    assert value_of(val("x", "query_clipboard"), host=RecordingHost(clipboard=query)) == str(path)
    assert value_of(val("x", "query_clipboard"), host=RecordingHost(clipboard="# words\n")) == "# words\n"
    assert (
        value_of(val("x", "query_file_path", when="is:empty:not"), val("x", "none"), query="x" * 9999 + "\0")
        == "none"
    )


def test_a_blank_query_stops_the_run_before_any_step(model):
    with pytest.raises(IntentlyError, match="Step `a` needs `query_raw`, but the query is blank"):
        run(
            pipeline(step("a", "{x}", "value", val("x", "query_raw", "default:d")), step("b", "hi", "small")),
            " \n",
        )
    assert model.requests == []


def test_every_system_tag_has_a_value(monkeypatch):
    for name, value in {"USER": "dev", "SHELL": "/bin/zsh", "LANG": "pt_BR.UTF-8"}.items():
        monkeypatch.setenv(name, value)
    values = {name: value_of(val("x", name)) for name in TAGS if name.startswith("system_")}
    assert all(values.values())
    assert [values[f"system_{name}"] for name in ("user", "shell", "language")] == ["dev", "zsh", "pt"]


def test_model_items_run_in_parallel_and_merge_in_order(home, model):
    home.configure(cluster=[home.node | {"parallel": 3}])
    together = Barrier(3, timeout=30)
    model.reply = lambda user: [together.wait(), f"<think>hm</think> {user.upper()} "][1]
    assert (
        run(pipeline(step("a", "{x}", "small", val("x", "a\nb\nc", each=True), reg="^[A-C]$"))) == "A\nB\nC"
    )


def test_a_mismatch_names_step_item_and_reply_and_is_not_retried(home, model):
    home.configure(action={"retries": 3})
    with pytest.raises(IntentlyError, match=r"Step `a`, item 2 of 3 \('b'\): .* The reply was 'B'"):
        run(pipeline(step("a", "{x}", "small", val("x", "a\nb\nc", each=True), reg="A")))
    assert [request.user for request in model.requests] == ["a", "b"]


@pytest.mark.parametrize(
    ("reply", "message"), [(Said("cut", finish="length"), "num_predict"), ("<think>so", "no answer")]
)
def test_an_unfinished_reply_is_an_error(model, reply, message):
    model.reply = lambda _: reply
    with pytest.raises(IntentlyError, match=f"Step `a`: .*{message}"):
        run(pipeline(step("a", "hi", "small")))


def test_ask_shows_each_item_and_declining_ends_the_run(home):
    host = RecordingHost([True, False])
    with pytest.raises(Declined):
        run(
            pipeline(step("a", "touch {x}", "cmd", val("x", "one\ntwo\nthree", each=True), ask=True)),
            host=host,
        )
    assert [question.detail for question in host.questions] == ["touch 'one'", "touch 'two'"]
    assert sorted(path.name for path in home.project.iterdir()) == [".git", "one"]


def test_a_fan_out_past_the_limit_is_refused_before_any_model_call(model, monkeypatch):
    monkeypatch.setenv("INTENTLY_MAX_ITEMS", "3")
    fan = step("b", "{x}{y}", "small", val("x", "query_raw", each=True), val("y", "a"))
    with pytest.raises(IntentlyError, match=r"Step `b`: It has 4 items.*INTENTLY_MAX_ITEMS"):
        run(pipeline(step("a", "first", "small"), fan), "1\n2\n3\n4")
    assert model.requests == []


def test_a_broken_config_stops_only_what_needs_a_model(home):
    home.configure(version="9")
    assert value_of(val("x", "fine")) == "fine"
    with pytest.raises(IntentlyError, match=r"config\.yaml:1:\d+: `version` must be"):
        run(pipeline(step("a", "hi", "small")))
