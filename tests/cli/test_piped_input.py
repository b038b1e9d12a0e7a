import subprocess

import pytest

from support.home import COMMAND
from support.pipelines import echo, pipeline, step, val

UNUSED = "standard input is not used"


@pytest.mark.parametrize(
    ("words", "stdin", "warnings"),
    [(["word"], b"piped", 1), (["-"], b"word", 0), (["word"], b"", 0)],
)
def test_text_that_is_piped_beside_a_query_gets_a_warning(home, words, stdin, warnings):
    home.own(echo("value"))
    done = home.run("demo", *words, stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr.count(UNUSED)) == (0, "word\n", warnings)


def test_the_input_of_a_shell_loop_is_left_to_the_loop(home):
    home.own(echo("value"))
    (home.project / "list").write_text("one\ntwo\n")
    loop = 'while read word; do "$@" demo "$word"; done < list'
    done = subprocess.run(["sh", "-c", loop, "sh", *COMMAND], capture_output=True, text=True)
    assert (done.stdout, done.stderr.count(UNUSED)) == ("one\ntwo\n", 1)


@pytest.mark.parametrize(("source", "warnings"), [('print("a")', 1), ("print(input())", 0)])
def test_a_program_gets_the_warning_only_if_it_reads_nothing(home, source, warnings):
    home.file("a.ibci", source)
    done = home.run("run", "a.ibci", stdin=b"a\nb\n")
    assert (done.stdout, done.stderr.count(UNUSED)) == ("a\n", warnings)


def test_text_that_is_piped_to_a_question_is_a_usage_error(home):
    home.own(pipeline(step("tag_out", "{text}", "value", val("text", "query_prompt")), name="demo"))
    done = home.run("run", "demo", stdin=b"word\n")
    assert (done.returncode, done.stdout, "give `-` as the query" in done.stderr) == (2, "", True)
    assert home.run("run", "demo", "-", stdin=b"word\n").stdout == "word\n"


def test_a_pipeline_that_fails_without_its_query_says_how_to_use_the_piped_text(home):
    home.own(echo("value"))
    done = home.run("demo", stdin=b"word\n")
    assert (done.returncode, done.stderr.count(UNUSED)) == (1, 1)
