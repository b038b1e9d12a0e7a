import json
import signal
import stat
import threading
from collections import Counter
from contextlib import closing
from itertools import count

import pytest

from intently.exec.traces import reply_database
from intently.exec.traces.reply_database import ReplyDatabase, StoredReply, database_path
from support.pipelines import pipeline, step, val

ADVICE = "with `--reuse`"


def fan_out(home, lines, **keys):
    (home.project / "items.txt").write_text("\n".join(lines))
    item = val("item", "query_raw", mods="text|split", each="items")
    home.own(pipeline(step("tag_out", "{item}", "small", item, **keys), name="demo"))
    return "demo", "items.txt"


def asked(model, since=0):
    return [request.user for request in model.requests[since:]]


def set_node(home, **keys):
    home.configure(cluster=[home.node | keys])


def test_a_killed_run_repeats_only_the_calls_that_were_in_flight(home, model):
    slots, lines = 8, [f"{number} " + "x" * 4096 for number in range(1500)]
    set_node(home, parallel=slots)
    words, numbers, two_thirds, killed = fan_out(home, lines), count(1), threading.Event(), threading.Event()

    def reply(user):
        if next(numbers) > 1000:
            two_thirds.set()
            killed.wait()
        return user.upper()

    model.reply = reply
    with home.start("run", *words) as process:
        try:
            assert two_thirds.wait(120)
        finally:
            process.kill()
            killed.set()
    done = home.run("run", "--reuse", *words)
    assert done.stdout.splitlines() == [line.upper() for line in lines]
    times = Counter(asked(model))
    assert len(times) == 1500 and max(times.values()) == 2 and len(model.requests) <= 1500 + slots


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_says_how_to_go_on_and_nothing_is_reused_unasked(home, model, ending):
    words, is_waiting, has_ended = fan_out(home, "abc"), threading.Event(), threading.Event()
    set_node(home, parallel=1)

    def reply(user):
        if user == "c":
            is_waiting.set()
            has_ended.wait()
        return user

    model.reply = reply
    with home.start("run", *words) as process:
        assert is_waiting.wait(60)
        process.send_signal(ending)
        said = process.communicate()[1].decode()
        has_ended.set()
    said += home.run(*words).stderr
    assert said.count("Its 2 replies are kept") == said.count(ADVICE) == 1
    assert asked(model) == [*"abc", *"abc"]


def test_a_failed_run_goes_on_from_the_item_that_failed(home, model):
    set_node(home, parallel=1)
    words = fan_out(home, "abc", reg="^[A-Z]$", attempts=2)
    model.reply = lambda user: "odd" if user == "b" else user.upper()
    failed = home.run(*words)
    assert failed.returncode == 1 and ADVICE in failed.stderr.splitlines()[-2]
    model.reply = str.upper
    assert home.run("run", "--reuse", *words).stdout == "A\nB\nC\n"
    assert asked(model) == [*"abb", *"bc"]


def test_a_program_goes_on_from_the_reply_that_it_could_not_read(home, model):
    home.file("a.ibci", 'for str one in ["1", "2", "3"]:\n    int n = @~ $one ~\n    print(n)\n')
    model.reply = lambda user: "odd" if user == "2" else user
    assert ADVICE in home.run("run", "a.ibci").stderr
    model.reply = lambda user: user
    assert home.run("run", "--reuse", "a.ibci").stdout == "1\n2\n3\n"
    assert asked(model) == [*"12", *"23"]


def test_skipped_items_are_listed_and_tried_again_alone(home, model):
    words = fan_out(home, "abc", reg="^[A-Z]$", on_error="skip")
    model.reply = lambda user: "odd" if user == "b" else user.upper()
    assert ADVICE in home.run(*words).stderr
    assert home.run("trace", "--skipped").stdout.startswith("tag_out, item 2 (b): ")
    [item] = json.loads(home.run("trace", "--skipped", "--format", "json").stdout)
    assert (item["number"], item["label"], "odd" in item["cause"]) == (2, "b", True)
    model.reply = str.upper
    assert home.run("run", "--reuse", *words).stdout == "A\nB\nC\n"
    assert asked(model, since=3) == ["b"]


def test_repeats_of_one_prompt_keep_their_order(home, model):
    set_node(home, parallel=4)
    words, numbers, last_is_in = fan_out(home, "a" * 12), count(), threading.Event()

    def reply(user):
        number = next(numbers)
        if number == 11:
            last_is_in.set()
        if number == 0:
            last_is_in.wait(60)
        return str(number)

    model.reply = reply
    first = home.run(*words).stdout
    assert len(set(first.split())) == 12
    assert home.run("run", "--reuse", *words).stdout == first and len(model.requests) == 12


def test_a_reply_is_not_reused_for_another_model_or_temperature(home, model):
    home.run(*fan_out(home, "ab"))
    home.run("run", "--reuse", *fan_out(home, "ab", temperature=1))
    set_node(home, model="other")
    model.models = {"other": ["completion"]}
    done = home.run("run", "--reuse", *fan_out(home, "ab", temperature=1))
    assert done.stderr.count("The replies of scripted are not reused") == 1 and len(model.requests) == 6


def test_the_database_is_private_holds_no_prompt_and_follows_the_traces(home, model, monkeypatch):
    model.reply = lambda user: "the reply"
    words = fan_out(home, ["a private prompt"])
    with monkeypatch.context() as patch:
        patch.setenv("INTENTLY_TRACES", "off")
        home.run(*words)
    assert not database_path().exists()
    home.run(*words)
    stored = database_path().read_bytes()
    assert b"the reply" in stored and b"private prompt" not in stored
    assert stat.S_IMODE(database_path().stat().st_mode) == 0o600
    home.run("trace", "--clear")
    assert "nothing to reuse" in home.run("run", "--reuse", *words).stderr


def test_a_damaged_database_gives_one_warning_and_the_run_goes_on(home, model):
    database_path().parent.mkdir(parents=True)
    database_path().write_text("damaged " * 1000)
    done = home.run(*fan_out(home, "ab"))
    assert (done.returncode, done.stdout, done.stderr.count("Replies cannot be kept")) == (0, "A\nB\n", 1)


def test_several_runs_store_at_once(home, model):
    words = fan_out(home, map(str, range(200)))
    for process in [home.start("run", *words) for _ in range(3)]:
        with process:
            assert b"cannot be kept" not in process.communicate()[1] and process.returncode == 0
    home.run("run", "--reuse", *words)
    assert len(model.requests) == 600


def test_the_oldest_replies_make_room(home, monkeypatch):
    monkeypatch.setattr(reply_database, "MAX_BYTES", 1_000_000)
    with closing(ReplyDatabase("demo")) as database:
        for turn in range(2000):
            database.put(b"request", turn, StoredReply("model", "node", "x" * 4096, "", None))
        assert not database.find(b"request", 0) and database.find(b"request", 1999)
    assert database_path().stat().st_size < 3_500_000


def test_the_kept_replies_are_as_many_as_the_next_run_reuses(home, model):
    set_node(home, parallel=1)
    words, replies = fan_out(home, "abcd", reg="^[A-Z]$", attempts=2, on_error="skip"), iter("1A23CBD")
    model.reply = lambda _: next(replies)
    assert "Its 3 replies are kept" in home.run("run", "--max-calls", 5, *words).stderr
    done = home.run("run", "--reuse", *words)
    assert done.stdout == "A\nB\nC\nD\n" and "Reused 3 replies" in done.stderr


def test_a_failed_program_keeps_no_unusable_reply_that_it_had_not_read_yet(home, model):
    set_node(home, parallel=1)
    home.file("a.ibci", "int a = @~ 1 ~\nint b = @~ 2 ~\nint c = @~ 3 ~\nprint(c + b + a)\n")
    model.reply = lambda user: user if user == "1" else "odd"
    assert "Its one reply is kept" in home.run("run", "a.ibci").stderr
    model.reply = lambda user: user
    assert home.run("run", "--reuse", "a.ibci").stdout == "6\n"
    assert asked(model) == [*"123", *"23"]
