import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intently.analysis.errors import IntentlyError
from intently.analysis.interface import AnalysisInputs
from intently.analysis.languages import analyse
from intently.analysis.markdown import fenced
from intently.exec.system.config_file import load_config
from support.pipelines import arg, pipeline, preview, run, step, val

TEXTS = st.text("ab é😋{}|:\\'\"\n\r\x1f`", min_size=1, max_size=8).map("<{}>".format)
CHAINS = st.lists(
    st.sampled_from(
        [
            "upper",
            "trim",
            "split|uniq|join:,",
            "reverse",
            "take:3",
            "replace:a:{arg_a}",
            "default:{{x}}",
            "strip",
        ]
    ),
    max_size=3,
).map("|".join)
TEMPLATES = st.lists(
    st.sampled_from(["{x}", "{y}", "{{x}}", "{{ ", " }}", "\n", " é ", "```"]), max_size=6
).map(lambda parts: "Do " + "".join(parts))


@st.composite
def pipelines(draw, tags):
    tags, steps = list(tags), []
    for number in range(draw(st.integers(1, 3))):

        def candidate(name, **keys):
            data = draw(st.sampled_from(tags) | TEXTS)
            return val(name, data, draw(CHAINS), each=draw(st.booleans()), **keys)

        candidates = [candidate("x", when="contains:a"), candidate("x"), candidate("y")]
        steps.append(step(f"tag_{number}", draw(TEMPLATES), "value", *candidates))
        tags.append(f"tag_{number}")
    steps[-1]["run"] = "small"
    return pipeline(*steps, args=[arg("arg_a", default=draw(TEXTS))])


@settings(max_examples=40)
@given(text=pipelines(["arg_a", "query_raw", "system_os"]), query=TEXTS)
def test_a_preview_without_holes_is_the_request(home, model, text, query):
    model.requests.clear()
    previews = preview(text, query)
    run(text, query)
    assert all(not one.holes for one in previews)
    assert [[message.text for message in one.messages] for one in previews] == [
        [request.system, request.user] for request in model.requests
    ]


@settings(max_examples=25)
@given(text=pipelines(["arg_a"]))
def test_a_hover_without_holes_is_the_first_request(home, model, text):
    model.requests.clear()
    shown = analyse(text, AnalysisInputs(config=load_config())).hover(text.rindex("tag: ") + 6).markdown
    run(text)
    first = model.requests[0]
    assert f"**System**\n\n{fenced(first.system)}\n\n**User**\n\n{fenced(first.user)}" in shown


def test_a_preview_reads_local_files_and_does_nothing_else(home, model):
    home.file("a.txt", "one\ntwo\n")
    reader = step(
        "a", "{x} {y}", "small", val("x", "a.txt", "fetch|text", each=True), val("y", model.url, "fetch|text")
    )
    later = step("b", "rm a.txt {x}", "cmd", val("x", "a", "file:wrote"))
    *prompts, command = preview(pipeline(reader, later))
    hole = f"‹'{model.url}' | fetch | text›"
    assert [one.messages[1].text for one in prompts] == [f"one {hole}", f"two {hole}"]
    assert command.messages[0].text == "rm a.txt '‹replies of a›'"
    assert (sorted(path.name for path in home.project.iterdir()), model.requests) == ([".git", "a.txt"], [])


@pytest.mark.parametrize(
    "first", [step("a", "echo new > a.txt", "cmd"), step("a", "{x}", "value", val("x", "new", "file:a.txt"))]
)
def test_a_file_that_the_run_may_change_first_is_a_hole(home, first):
    home.file("a.txt", "old")
    shown = preview(pipeline(first, step("b", "{x}", "small", val("x", "a.txt", "text"), val("y", "a"))))
    assert shown[-1].messages[1].text == "‹'a.txt' | text›"


@pytest.mark.parametrize(
    ("tag", "query", "message"),
    [("query_raw", " ", "the query is blank"), ("query_file_path", "nope.txt", "names no file")],
)
def test_a_query_that_stops_the_run_stops_the_preview(home, tag, query, message):
    with pytest.raises(IntentlyError, match=message):
        preview(pipeline(step("tag_a", "{x}", "small", val("x", tag))), query)


def test_a_query_that_the_run_would_ask_for_is_a_hole(home):
    (shown,) = preview(pipeline(step("tag_a", "{x}", "small", val("x", "query_prompt"))), "")
    assert shown.messages[1].text == "‹query›"
