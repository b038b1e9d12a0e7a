"""Asking again, and replacing a reply, in both languages."""

import pytest

from support.model_server import failure
from support.pipelines import echo


@pytest.fixture(params=["pipeline", "program"])
def workflow(request, home):
    """It wants a number, and has a second attempt."""
    if request.param == "pipeline":
        return home.file("ask.yaml", echo(action="Old {text}", reply="int", attempts=2))
    return home.file("ask.ibci", 'int n = @~ Old ~\nllmexcept:\n    retry "Digits."\nprint(n)\n')


def test_a_later_attempt_keeps_what_it_says_about_the_last_reply(client, workflow, model):
    client.launch(workflow, ["modelCall"], query="a")
    client.set_reply("lots")
    client.go()
    system = client.values("Prompt")["system"]
    workflow.write_text(workflow.read_text().replace("Old", "New"))
    client.go("restartFrame")
    assert "lots" in system
    assert [(one.system, one.user[:3]) for one in model.requests] == [(system, "New")]


def test_a_failed_request_keeps_the_run_and_its_earlier_reply(client, home, workflow, model):
    model.reply = lambda _: "7"
    client.launch(workflow, ["modelReply"], query="a")
    model.reply = lambda _: failure(400, "odd")
    for _ in range(2):
        assert "odd" in client.go("restartFrame")["text"]
        assert client.values("Prompt")["reply"] == "7"
    assert (client.go(), client.output(), client.exit_code) == (None, "7\n", 0)
    assert home.run("trace", "--save", "a.case.yaml").returncode == 0
    model.requests.clear()
    assert (home.run("test").returncode, model.requests) == (0, [])


def test_a_failed_request_without_any_reply_fails_the_run(client, workflow, model):
    model.reply = lambda _: failure(400, "odd")
    client.launch(workflow, ["modelCall"], query="a")
    assert "set `reply`" in client.go("restartFrame")["text"]
    assert (client.go(), client.exit_code, "odd" in client.output("stderr")) == (None, 1, True)


@pytest.mark.parametrize("is_typed", [True, False])
def test_a_reply_that_the_user_gave_up_is_not_reused(client, home, workflow, model, is_typed):
    model.reply = lambda _: str(len(model.requests))
    client.launch(workflow, ["modelReply"], query="a")
    client.set_reply("2") if is_typed else client.go("restartFrame")
    assert (client.go(), client.output()) == (None, "2\n")
    assert home.run("run", "--reuse", workflow, "a").stdout.strip() == str(3 - is_typed)
