import json

import pytest

from support.model_server import ScriptedModel, failure
from support.running import MOCKED, error_of, mocked, printed, run


def in_turn(*replies):
    waiting = list(replies)
    return lambda _: waiting.pop(0)


def intents_of(request):
    return [line[2:] for line in request.system.split("\n") if line.startswith("- ")]


async def test_a_reply_is_parsed_as_its_target(model):
    model.reply = in_turn("I think.\nANSWER: 4", "yes", '```json\n["a"]\n```', "BIG")
    text = """
        class Size(Enum):
            str BIG = "big"
        print((int)@~ count ~ + 1)
        if @~ sure? ~:
            print((list)@~ items ~, (Size)@~ size ~)
        """
    assert await printed(text) == ["5", "[a] big"]


async def test_intents_follow_their_rules(model):
    text = """
        str tone = "calm"
        @+ be $tone
        func inner():
            @+ only inside
            @~ b ~
        @ once
        @~ a ~
        inner()
        tone = "loud"
        @! alone
        @~ c ~
        fn later = snapshot: @~ e ~
        @-
        @~ d ~
        later()
        """
    await run(text)
    expected = [["be calm", "once"], ["be calm", "only inside"], ["alone"], [], ["be loud"]]
    assert [intents_of(request) for request in model.requests] == expected


async def test_a_retry_rolls_back_and_its_hint_and_one_shot_reach_the_model(model):
    model.reply = in_turn("many", "3")
    text = """
        list log = []
        func count() -> int:
            log.append("asked")
            return (int)@~ How many? ~
        @ be exact
        int n = count()
        llmretry "Digits only."
        print(n, log)
        """
    assert await printed(text) == ["3 [asked]"]
    assert ["Digits only." in request.system + request.user for request in model.requests] == [False, True]
    assert [intents_of(request) for request in model.requests] == [["be exact"]] * 2


async def test_a_handler_can_leave_a_loop_and_a_failed_condition_is_repeated_alone():
    text = """
        for i in range(3):
            int n = @~ MOCK:SEQ:[FAIL,7,FAIL] a ~
            llmexcept:
                if i == 0:
                    continue
                break
            print(n)
        while @~ MOCK:SEQ:[TRUE,FAIL,TRUE,FALSE] b ~:
            print("turn")
        llmexcept:
            print("again")
        """
    assert await mocked(text) == ["7", "turn", "again", "turn"]


async def test_an_error_shows_the_reply_that_would_not_parse(model):
    model.reply = lambda _: "a dozen or so"
    report = await error_of('\nprint(1)\nint n = @~ How many? ~\nllmretry "Digits."')
    assert all(part in report for part in ("main.ibci:2", "LLMRetryExhaustedError", "a dozen or so"))
    assert len(model.requests) == 3


async def test_a_failed_call_that_is_never_read_warns():
    (warning,) = (await run(MOCKED + "int n = @~ MOCK:FAIL ~")).warnings
    assert "main.ibci:2" in warning and "never read" in warning


async def test_assignments_run_side_by_side(home, model):
    home.configure(cluster=[home.node | {"parallel": 2}])
    model.reply = lambda user: str(model.wait_for_requests(2, 5))
    assert await printed("str a = @~ a ~\nstr b = @~ b ~\nprint(a, b)") == ["True True"]


async def test_a_tag_picks_a_role(home, model):
    home.configure(cluster=[home.node | {"role": role, "model": role} for role in ("small", "medium")])
    model.models = {"small": (), "medium": ()}
    await run("@small~ a ~\n@~ b ~\n@other~ c ~")
    assert [request.body["model"] for request in model.requests] == ["small", "medium", "medium"]


async def test_an_own_endpoint_gets_the_key_as_written_and_only_documented_parameters(model, monkeypatch):
    monkeypatch.setenv("SECRET", "not for programs")
    with ScriptedModel() as own:
        assert await printed(f'ai.set_config("{own.url}", "${{SECRET}}", "scripted")\nprint(@~ hi ~)') == [
            "hi"
        ]
    (request,) = own.requests
    assert request.path == "/v1/chat/completions" and not model.requests
    assert "Bearer ${SECRET}" in request.headers.values()
    assert "thinking" not in json.dumps(list(request.body))


@pytest.mark.parametrize("url", ["{url}", "no url"])
async def test_a_failed_request_is_no_parse_failure_and_shows_no_key(model, url):
    model.reply = lambda _: failure(401, "bad key sk-0123456789abcdef")
    text = f"""
        ai.set_config("{url.format(url=model.url)}", "sk-" + "0123456789abcdef", "scripted")
        int n = @~ a ~
        llmretry "x"
        """
    report = await error_of(text)
    assert "LLMCallError" in report and "0123456789" not in report
    assert len(model.requests) <= 1


async def test_a_plain_model_is_never_asked_for_a_final_answer(model):
    model.reply = lambda _: "Yes"
    assert (await printed("@~ a ~\nprint(ai.probe_model())\n@~ a ~"))[-1] == "STANDARD_MODEL"
    assert ["ANSWER:" in request.system + request.user for request in model.requests] == [False] * 3
