"""`each: items`, `zip` and `on_error`."""

import pytest

from intently.analysis.errors import Declined, IntentlyError
from support.model_server import Said, failure
from support.pipelines import RecordingHost, pipeline, preview, run, step, val


def items(name, data, mods=None):
    return val(name, data, mods, each="items")


WORDS = step("tag_words", "{w}", "value", items("w", "query_raw", "split:,"))
JUDGED = step("tag_kind", "{w}", "small", items("w", "tag_words"), reply=["x", "y"], on_error="skip")


def paired(right, mods=None, left="tag_words", left_mods=None):
    return step(
        "tag_pairs", "{a}={b}", "value", items("a", left, left_mods), items("b", right, mods), zip=True
    )


def keeping(tag, pattern, source="tag_words"):
    return step(tag, "{w}", "value", items("w", source), reg=pattern, on_error="skip")


def error_of(text, query):
    with pytest.raises(IntentlyError) as failed:
        run(text, query)
    return str(failed.value)


@pytest.mark.parametrize(("mods", "size"), [("split:,", "2"), (None, "1"), ("split:,|grep:z", "0")])
def test_each_item_is_asked_about_whole_as_its_preview_shows(home, model, mods, size):
    text = pipeline(
        step("tag_a", "Ask {w}", "small", items("w", "query_raw", mods)),
        step("tag_b", "{n}", "value", val("n", "tag_a", "size")),
    )
    assert run(text, "a\nb,c") == size
    shown = [one.messages[-1].text for one in preview(text, "a\nb,c") if one.messages]
    assert shown == [request.user for request in model.requests]
    assert len(shown) == int(size)


def test_zip_sends_the_pairs_that_its_preview_shows(home, model):
    lists = items("a", "query_raw", "split:,"), val("b", "1\n2", each=True), val("c", "!")
    text = pipeline(step("tag_a", "{a}{b}{c}", "small", *lists, zip=True))
    run(text, "x,y")
    assert [request.user for request in model.requests] == ["x1!", "y2!"]
    assert [one.messages[-1].text for one in preview(text, "x,y")] == ["x1!", "y2!"]
    assert "`a` has 3 and `b` has 2" in error_of(text, "x,y,z")
    assert "`a` has 3 and `b` has 2" in preview(text, "x,y,z")[0].notes[0]
    assert len(model.requests) == 2


@pytest.mark.parametrize("odd", ["I cannot tell.", Said("x", finish="length"), failure(400, "Too long")])
def test_a_skipped_item_takes_its_partner_with_it(home, model, odd):
    model.reply = {"a": "x", "b": odd, "c": "y"}.get
    host = RecordingHost()
    assert run(pipeline(WORDS, JUDGED, paired("tag_kind")), "a,b,c", host) == "a=x\nc=y"
    (warning,) = host.warnings
    assert "`tag_kind` skipped 1 of 3 items" in warning
    assert "item 2" in warning


def test_without_skip_one_item_ends_the_run(home, model):
    model.reply = {"a": "x", "b": "?"}.get
    assert "item 2 of 2" in error_of(pipeline(WORDS, JUDGED | {"on_error": "stop"}), "a,b")


def test_the_run_fails_if_every_item_does(home, model):
    model.reply = lambda _: "?"
    assert "All 2 items failed" in error_of(pipeline(WORDS, JUDGED), "a,b")


def test_a_node_that_dies_is_not_an_item_s_own_failure(home, model):
    model.reply = lambda prompt: "x" if prompt == "a" else failure(500, "Out of memory")
    assert "Out of memory" in error_of(pipeline(WORDS, JUDGED), "a,b,c")


def test_a_failing_command_is_skipped_but_a_refusal_is_not(home):
    command = step("tag_c", "test {w} != b && printf %s {w}", "cmd", items("w", "tag_words"), on_error="skip")
    assert run(pipeline(WORDS, command, paired("tag_c")), "a,b,c") == "a=a\nc=c"
    with pytest.raises(Declined):
        run(pipeline(WORDS, command | {"ask": True}), "a,c", RecordingHost([True, False]))


def test_partners_are_found_through_further_steps_and_skips(home):
    steps = [
        keeping("tag_1", "[^a]"),
        step("tag_2", "{w}", "value", val("w", "tag_1", "upper|join")),
        step("tag_3", "{w}", "value", val("w", "tag_2", each=True), reg="[^C]", on_error="skip"),
        keeping("tag_4", "[^d]"),
    ]
    text = pipeline(WORDS, *steps, paired("tag_3", "split|trim", "tag_4"))
    assert run(text, "a,b,c,d,e") == "b=B\ne=E"


def test_a_preview_skips_what_a_run_would(home, model):
    text = pipeline(WORDS, keeping("tag_1", "[^b]"), paired("tag_1", "upper") | {"run": "small"})
    run(text, "a,b,c")
    shown = [one.messages[-1].text for one in preview(text, "a,b,c")]
    assert shown == [request.user for request in model.requests] == ["a=A", "c=C"]


def test_the_partners_of_combinations_are_found(home):
    def combined(tag, source):
        return step(tag, "{a}{n}", "value", items("a", source), items("n", "1,2", "split:,"))

    steps = keeping("tag_1", "[^a]"), combined("tag_2", "tag_1"), combined("tag_3", "tag_words")
    assert run(pipeline(WORDS, *steps, paired("tag_2", left="tag_3")), "a,b") == "b1=b1\nb2=b2"


@pytest.mark.parametrize("mods", ["take:2", "reverse"])
def test_lists_whose_partners_cannot_be_told_are_never_paired_by_chance(home, mods):
    text = pipeline(WORDS, keeping("tag_1", "[^a]"), paired("tag_1", mods, left_mods="take:2"))
    assert "`zip` cannot pair" in error_of(text, "a,b,c,d")


def test_skipped_items_are_in_the_trace_and_their_case_replays(home, model):
    model.reply = {"a": "x", "b": "Hm.", "c": Said("x", finish="length"), "d": "y", "e": "y"}.get
    command = step("tag_c", "test {k} = y && printf ok", "cmd", items("k", "tag_kind"), on_error="skip")
    home.own(pipeline(WORDS, JUDGED | {"attempts": 2}, command, paired("tag_c")))
    done = home.run("run", "--record", "a.case.yaml", "demo", "a,b,c,d,e")
    assert (done.returncode, done.stdout) == (0, "d=ok\ne=ok\n")
    assert "skipped 2 of 5 items. `intently trace --skipped`" in done.stderr
    trace = home.run("trace").stdout
    assert all(reason in trace for reason in ("Hm.", "length limit", "status 1"))
    asked = len(model.requests)
    assert (home.run("test", "a.case.yaml").returncode, len(model.requests)) == (0, asked)
