"""The starters, with a scripted model that cannot be constrained and chats."""

import pytest

LINES = ["    at db/__init__.py", "web is up", "```", "odd db", "db true `x` *y* {line}  "]


def verdict(prompt):
    line = prompt.splitlines()[-1]
    return "Who can say?" if "odd" in line else "No, it is not." if "web" in line else "**Yes.**"


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_log_filter_shows_the_file_s_own_lines_once_and_in_order(home, model, start, line_end):
    model.reply = verdict
    home.file("a.log", start + line_end.join([*LINES, "", "  ", *LINES]))
    done = home.run("log-filter", "storage", "-f", "a.log")
    assert (done.returncode, done.stdout.split("\n")) == (0, [LINES[0], LINES[2], LINES[4], ""])
    assert "skipped 1 of 5 items" in done.stderr
    # The odd line is asked about twice.
    assert len(model.requests) == len(LINES) + 1
    assert len({request.user.rpartition("\n")[0] for request in model.requests}) == 1


@pytest.mark.parametrize("log", ["", "web is up\n"])
def test_log_filter_may_find_nothing(home, model, log):
    model.reply = verdict
    done = home.run("log-filter", "storage", "-f", home.file("a.log", log))
    assert (done.returncode, done.stdout.strip()) == (0, "")


def test_a_program_gets_log_filter_s_lines_without_the_fence(home, model):
    model.reply = verdict
    home.file("a.log", "db is down\nweb is up\n")
    home.file("a.ibci", 'print("[" + pipeline.run("log-filter", "db", {"arg_file": "a.log"}) + "]")\n')
    assert home.run("run", "a.ibci").stdout == "[db is down]\n"
