"""The starters, with a scripted model that cannot be constrained and chats."""

import json
import subprocess

import pytest

from support.model_server import failure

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


@pytest.mark.parametrize("log", ["", "\ufeff\r\n \t\r\n", "web is up\n"])
def test_log_filter_may_find_nothing(home, model, log):
    model.reply = verdict
    done = home.run("log-filter", "storage", "-f", home.file("a.log", log))
    assert (done.returncode, done.stdout.strip()) == (0, "")


def test_log_filter_takes_no_line_for_a_verdict_or_a_template(home, model):
    model.reply = verdict
    kept = ["true", "false", "ANSWER: no", "{topic} {{x}} {", "```text", "</think> 数据库", "a\x1fb", "~~~"]
    home.file("a.log", "\n".join(["true web", *kept]))
    assert home.run("log-filter", "{line}", "-f", "a.log").stdout == "\n".join([*kept, ""])


@pytest.mark.parametrize(
    ("log", "cause"), [("odd 1\nodd 2\n", "All 2 items failed"), ("db\ndies\ndb 2\n", "Out of memory")]
)
def test_log_filter_fails_if_no_reply_can_be_read_or_the_node_dies(home, model, log, cause):
    model.reply = lambda prompt: failure(500, "Out of memory") if "dies" in prompt else verdict(prompt)
    done = home.run("log-filter", "storage", "-f", home.file("a.log", log))
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr


def test_log_filter_needs_a_topic(home, model):
    model.reply = verdict
    done = home.run("log-filter", " ", "-f", home.file("a.log", "db\n"))
    assert done.returncode and not model.requests


def test_a_program_gets_log_filter_s_lines_without_the_fence(home, model):
    model.reply = verdict
    home.file("a.log", "db is down\nweb is up\n")
    home.file("a.ibci", 'print("[" + pipeline.run("log-filter", "db", {"arg_file": "a.log"}) + "]")\n')
    assert home.run("run", "a.ibci").stdout == "[db is down]\n"


def says(model, *replies):
    remaining = iter(replies)
    model.reply = lambda _: next(remaining)


def stage(home, files):
    subprocess.run(["git", "init", "-q"], check=True)
    for name, text in files.items():
        home.file(name, text)
    subprocess.run(["git", "add", "."], check=True)


def test_commit_message_shares_its_room_among_the_files(home, model):
    def large(word):
        return "".join(f"{word} = {number}\n" for number in range(5000))

    files = {"Cargo.lock": large("pinned"), "a.txt": large("first"), "b.txt": large("second")}
    stage(home, files | {"c.js": "long" * 5000, "z.py": "TIMEOUT = 30  # 超时\n"})
    says(model, '{"subject": "Raise the timeout"}')
    assert home.run("commit-message").stdout == "Raise the timeout\n"
    prompt = model.requests[0].user
    assert len(prompt) < 6000 and "+TIMEOUT = 30  # 超时" in prompt
    assert 0 < prompt.count("+pinned") < 20 < 100 < min(prompt.count("+first"), prompt.count("+second"))


def test_commit_message_says_that_nothing_is_staged(home, model):
    stage(home, {})
    done = home.run("commit-message")
    assert (done.returncode, model.requests) == (1, [])
    assert "Nothing is staged" in done.stderr


def test_commit_message_shows_every_kind_of_change(home, model, monkeypatch):
    context = "长" * 3000 + "\n"
    stage(home, {"old name.txt": "same\n", "notes.md": context + "before\n", "sub/kept": ""})
    subprocess.run(
        [
            "git",
            "-c",
            "user.name=A",
            "-c",
            "user.email=a@b.test",
            "commit",
            "-qm.",
        ],
        check=True,
    )
    subprocess.run(["git", "config", "diff.relative", "true"], check=True)
    (home.project / "old name.txt").rename(home.project / "新 名字.txt")
    (home.project / "latin.txt").write_bytes(b"caf\xe9 noir\n")
    stage(home, {"notes.md": context + "after\n", "a.bin": "\0\1", "long.txt": "start " + "宽" * 3000})
    monkeypatch.chdir(home.project / "sub")
    says(model, '{"subject": "Change a lot"}')
    assert home.run("commit-message").stdout == "Change a lot\n"
    prompt = model.requests[0].user
    for part in (
        "=> 新 名字.txt",
        "rename to 新 名字.txt",
        "a.bin differ",
        " noir",
        "-before\n+after",
        "+start 宽",
    ):
        assert part in prompt
    assert "长 [...]" in prompt and "宽 [...]" in prompt


@pytest.mark.parametrize(
    ("said", "subject"),
    [
        ('Rename "a" to "b".', 'Rename "a" to "b"'),
        ('"a" replaces "b"', '"a" replaces "b"'),
        (".gitignore: add build/", ".gitignore: add build/"),
        ("Fix the commit message: keep a: b", "Fix the commit message: keep a: b"),
        ('"Add a."', "Add a"),
        ("Subject: fix: add a", "fix: add a"),
        ("Sure! Here's a commit message: `Add a`", "Add a"),
        ("Sure!\nAdd a", "Add a"),
        ("提交信息：\n添加 a", "添加 a"),
    ],
)
def test_the_subject_loses_only_what_is_around_it(home, model, said, subject):
    stage(home, {"a.txt": "a\n"})
    says(model, json.dumps({"subject": said}))
    assert home.run("commit-message").stdout == f"{subject}\n"


@pytest.mark.parametrize(
    "replies",
    [
        ['Here is a commit message:\n```json\n{"subject": "Add a.", "body": "More."}\n```\nEnjoy!'],
        ['{"subject": "Commit message:\\n\\nAdd a\\n\\nMore."}'],
        ["Here is a commit message:\n\nAdd b", '{"subject": "Add a"}'],
        ['{"subject": "Here is a commit message: Add b"}', '{"subject": "Add a"}'],
    ],
)
def test_a_preamble_is_never_the_subject(home, model, replies):
    stage(home, {"a.txt": "a\n"})
    says(model, *replies)
    assert home.run("commit-message").stdout == "Add a\n"


@pytest.mark.parametrize(
    ("name", "comment"),
    [
        ("", "# Ends --> or */ it."),
        ("a.ts", "// Ends --> or */ it."),
        ("a.sql", "-- Ends --> or */ it."),
        ("a.HTML", "<!-- Ends –> or */ it. -->"),
        ("a.xml", "<!-- Ends –> or */ it. -->"),
        ("a.css", "/* Ends --> or * / it. */"),
    ],
)
def test_comment_uses_the_file_s_marker(home, model, name, comment):
    says(model, 'Sure! Here it is:\n{"summary": "Ends --> or */ it."}')
    assert home.run("comment", "x {y}\n  z", "-f", name).stdout == f"{comment}\nx {{y}}\n  z\n"


@pytest.mark.parametrize(
    ("name", "said", "comment"),
    [
        ("a.py", 'Prints "a"', '# Prints "a"'),
        ("a.py", "Compiles C#", "# Compiles C#"),
        ("a.py", "# Adds: a, b.\rexit()", "# Adds: a, b."),
        ("a.py", 'Sure, here is a summary: "Adds."', "# Adds."),
        ("a.c", "Splits at \\", "// Splits at \\."),
        ("a.php", "Prints ?> twice.", "// Prints ? > twice."),
        ("a.xml", "Finds <!-- and --->.", "<!-- Finds <!– and –->. -->"),
        ("a.html", "<!-- Shows a form. -->", "<!-- Shows a form. -->"),
        ("a.css", "/* Centres it. */", "/* Centres it. */"),
    ],
)
def test_a_comment_keeps_its_sentence_and_never_changes_the_code(home, model, name, said, comment):
    says(model, json.dumps({"summary": said}))
    assert home.run("comment", "x", "-f", name).stdout == f"{comment}\nx\n"


def test_names_keeps_five_different_identifiers(home, model):
    listed = ["__a__", "b()", "not, a name", "`c`", "b", "größe", "e", "f"]
    says(model, '["the mean"]', f"Some ideas: {json.dumps(listed)} I hope they help.")
    assert home.run("names", "code").stdout == "__a__\nb\nc\ngröße\ne\n"


def test_a_case_of_an_earlier_starter_says_how_to_go_on(home, model):
    says(model, '["a"]', '["a"]')
    home.run("run", "--record", "a.case.yaml", "names", "code")
    case = home.project / "a.case.yaml"
    home.file(case.name, case.read_text(encoding="utf-8").replace("List five", "What are five"))
    failed = home.run("test", case)
    assert failed.returncode == 1
    assert "The starter `names` has changed" in failed.stdout and "--update" in failed.stdout
    assert [home.run("test", *words, case).returncode for words in (["--update"], [])] == [0, 0]
