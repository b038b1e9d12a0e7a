"""`reply`, `attempts`, `system` and `temperature`, and replies that are not answers."""

import json

import pytest

from intently.analysis.errors import IntentlyError
from support.model_server import Raw, Said, failure
from support.pipelines import RecordingHost, echo, pipeline, preview, run, step, val

COUNT = {"type": "object", "properties": {"n": {"type": "integer", "minimum": 1}}, "required": ["n"]}


def says(model, *replies):
    remaining = iter(replies)
    model.reply = lambda _: next(remaining)


def error_of(text, query="x"):
    with pytest.raises(IntentlyError) as failed:
        run(text, query)
    return str(failed.value)


@pytest.mark.parametrize(
    ("reply", "said", "value"),
    [
        ("bool", "**Yes.**", "true"),
        ("int", "About 1,200 of them", "1200"),
        ("float", "$1,299.50", "1299.5"),
        ("float", "4/5", "4"),
        (["Bug", "Feature request"], "FEATURE_REQUEST.", "Feature request"),
        ([1, 2, 3], '{"value": "2"}', "2"),
        (COUNT, "Here:\n```json\n{n: 2.0, 'city': '北京'}\n```", '{"n":2,"city":"北京"}'),
        ({"type": "array", "items": {"enum": ["A", "B"]}}, '{"value": ["a", "B"]}', '["A","B"]'),
        ({"type": ["string", None], "maxLength": 5}, '"a, b"', "a, b"),
    ],
)
def test_the_step_s_value_is_the_typed_value(home, model, reply, said, value):
    says(model, said)
    assert run(echo(reply=reply), "x") == value


def test_reg_tests_the_value_and_is_never_a_constraint(home, model):
    says(model, "I give it 4.", "4")
    assert run(echo(reply="int", reg="^[1-5]$"), "x") == run(echo(reg="^[1-5]$"), "x") == "4"
    assert [request.body.get("format") for request in model.requests] == [{"type": "integer"}, None]


def test_each_attempt_is_shown_its_own_item_s_last_reply_and_fault(home, model):
    says(model, '{"n": 1}', '<think>Hm.</think>{"n": 0}', "none", '{"n": 2}')
    asking = step("tag_out", "{line}", "small", val("line", "query_raw", each=True), reply=COUNT, attempts=3)
    assert run(pipeline(asking), "a\nb") == '{"n":1}\n{"n":2}'
    _, first, second, third = model.requests
    assert second.system.startswith(first.system) and second.user == first.user == "b"
    assert '\n{"n": 0}\n' in second.system and "`n` is 0, which is below the minimum of 1." in second.system
    assert "Hm." not in second.system and '{"n": 0}' not in third.system and "\nnone\n" in third.system


def test_a_step_fails_after_its_attempts_before_the_other_items_are_paid_for(home, model):
    asking = step("tag_out", "{line}", "small", val("line", "query_raw", each=True), reg="^no$", attempts=2)
    message = error_of(pipeline(asking), "a\nb\nc")
    assert "item 1 of 3" in message and "After 2 attempts, the last reply was" in message
    assert len(model.requests) == 2


def test_the_preview_is_the_request(home, model):
    text = echo(reply=["a", "b"], system="You judge {text}. {{ok}}", temperature=0.3, attempts=2)
    says(model, "c", "a")
    run(text, "soup")
    (shown,), (first, second) = preview(text, "soup"), model.requests
    system, user, retry = (message.text for message in shown.messages)
    assert (system, user, shown.schema) == (first.system, first.user, first.body["format"])
    assert system.startswith("You judge soup. {ok}\n\n") and first.body["options"] == {"temperature": 0.3}
    assert second.system.startswith(retry.removesuffix(shown.holes[0]))


WRAPPED = {
    "type": "object",
    "properties": {"value": {"type": "boolean"}},
    "required": ["value"],
    "additionalProperties": False,
}


@pytest.mark.parametrize(
    ("provider", "field", "sent"),
    [
        ("ollama", "format", {"type": "boolean"}),
        (
            "openai",
            "response_format",
            {"type": "json_schema", "json_schema": {"name": "reply", "schema": WRAPPED, "strict": True}},
        ),
        ("anthropic", "output_config", {"format": {"type": "json_schema", "schema": WRAPPED}}),
    ],
)
def test_a_node_is_sent_the_schema_until_it_refuses_it(home, model, provider, field, sent):
    node = home.node | {"provider": provider, "api_key": "secret"}
    asking = pipeline(step("tag_out", "{line}", "small", val("line", "query_raw", each=True), reply="bool"))
    home.configure(cluster=[node])
    model.check = lambda request: failure(400, "Bad request") if field in request.body else None
    assert run(asking, "yes\nno") == "true\nfalse"
    home.configure(cluster=[node | {"constrain": False}])
    run(asking, "yes")
    assert [request.body.get(field) for request in model.requests] == [sent, None, None, None]


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        (Said("half", finish="model_length"), "model_length"),
        (Said("half", finish="RECITATION"), "RECITATION"),
        (Said("", reasoning="Hm."), "reasoning, but no answer"),
        ("<think>Hm.</think>", "reasoning, but no answer"),
        (Raw(b'{"choices":[{"message":{"content":null,"refusal":"I cannot"}}]}'), "refusal: I cannot"),
    ],
)
def test_a_reply_that_is_not_an_answer_writes_nothing(home, model, said, cause):
    home.configure(cluster=[home.node | {"provider": "openai"}])
    says(model, said)
    file = home.file("out.txt", "kept")
    writing = step("tag_write", "{text}", "value", val("text", "tag_out", "file:out.txt"))
    assert cause in error_of(pipeline(step("tag_out", "Write", "small"), writing))
    assert file.read_text() == "kept"


def test_an_empty_reply_stays_empty_with_a_warning(home, model):
    says(model, "")
    host = RecordingHost()
    assert run(echo(), "x", host) == "" and "reply is empty" in host.warnings[0]


def test_a_typed_run_with_attempts_is_traced_recorded_and_replayed(home, model):
    says(model, "many", '{"n": 2}')
    file = home.file("typed.yaml", echo(reply=COUNT, attempts=2))
    assert home.run("run", "--record", "a.case.yaml", file, "x").stdout == '{"n":2}\n'
    trace = home.run("trace").stdout
    assert (
        trace.count(f"--- schema\n{json.dumps(COUNT, separators=(',', ':'))}") == 2
        and "no JSON object" in trace
    )
    assert home.run("test", "a.case.yaml").returncode == 0
    home.file("typed.yaml", echo(reply=COUNT | {"required": []}, attempts=2))
    assert "has changed" in home.run("test", "a.case.yaml").stdout and len(model.requests) == 2
