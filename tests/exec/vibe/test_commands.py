import subprocess

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from intently.analysis.errors import IntentlyError
from intently.analysis.vibe.shell.script import fill_command
from intently.analysis.vibe.syntax.template import parse_template
from support.pipelines import pipeline, run, step, val

# Each prints exactly `[`, the value, `]`.
PLACES = [
    "printf '[%s]' {x}",
    "printf %s '['{x}']'",
    "printf %s '[{x}]'",
    'printf %s "[{x}]"',
    'e=; printf %s "[$e{x}]"',
    "printf %s \"$(printf '[%s]' {x})\"",
    'printf %s "$(printf %s "[{x}]")"',
    "printf %s \"$(printf %s '[{x}]')\"",
    "printf %s \"`printf '[%s]' {x}`\"",
    'v={x}; printf %s "[$v]"',
    "case {x} in {x}) printf '[%s]' {x};; esac",
    "printf %s \"$(case a in a) printf '[%s]' {x};; esac)\"",
    "printf %s \"$( (printf '[') ; printf '%s]' {x})\"",
    "# it's a comment with {x}\nprintf '[%s]' {x}",
    "a=b#'c'; printf '[%s]' \\\n {x}",
    'v=$(cat <<END\n[{x}]\nEND\n); printf %s "$v"',
    "cat <<-'END' >/dev/null\n\tit's\n\tEND\nprintf '[%s]' {x}",
    'sh -c \'printf "[%s]" "$1"\' sh {x}',
    'n=$((1 << 2)); printf %s "${n:+[}{x}]"',
]


@pytest.mark.parametrize("shell", ["sh", "bash"])
@settings(max_examples=25)
@given(value=st.text("a é'\"`$(){}\\;|&<>*?[]#~!=\n\t", max_size=12))
@example(value="")
@example(value="a  b")
@example(value="$(echo run)`echo run`'; echo run; '\"; echo run; \"")
@example(value="\nEND\necho run\n")
def test_a_value_stays_data_in_every_place(shell, value):
    commands = [fill_command(parse_template(place, {"x"}, False), {"x": value}) for place in PLACES]
    script = "".join(f"{command}\nprintf '\\0'\n" for command in commands)
    printed = subprocess.run([shell, "-c", script], capture_output=True, text=True, check=True).stdout
    assert dict(zip(PLACES, printed.split("\0"), strict=False)) == dict.fromkeys(PLACES, f"[{value}]")


def output_of(action, query="x"):
    return run(pipeline(step("a", action, "cmd", val("x", "query_raw"))), query)


def test_arithmetic_takes_whole_numbers_only(home):
    assert output_of("echo $(({x} + 1))", "41\n") == "42\n"
    with pytest.raises(IntentlyError, match="whole number"):
        output_of("echo $(({x} + 1))", "a[$(echo run)]")


@pytest.mark.parametrize(
    "action",
    [
        "[[ {x} -eq 41 ]] && echo yes",
        '[[ -n a && 42 -gt "{x}" ]] && echo yes',
        "let n={x}+1; [ $n = 42 ] && echo yes",
        "a[{x}]=yes; echo ${a[41]}",
    ],
)
def test_what_bash_evaluates_takes_whole_numbers_only(action):
    template = parse_template(action, {"x"}, False)
    assert subprocess.check_output(["bash", "-c", fill_command(template, {"x": "41\n"})]) == b"yes\n"
    with pytest.raises(IntentlyError, match="whole number"):
        fill_command(template, {"x": "a[$(echo run)]"})


def test_text_beside_a_numeric_test_stays_text():
    action = "[[ $(printf %s {x} | wc -c) -eq 3 && {x} == 'a b' ]] && a[1]={x} && echo {x} -eq"
    command = fill_command(parse_template(action, {"x"}, False), {"x": "a b"})
    assert subprocess.check_output(["bash", "-c", command]) == b"a b -eq\n"


def test_output_is_untrimmed_and_lossy_and_stdin_is_empty(home):
    assert output_of("cat; pwd; echo hidden >&2; printf '\\377 {x}\\n'") == f"{home.project}\n\ufffd x\n"


def test_a_value_may_be_larger_than_an_argument(home):
    assert output_of("printf %s {x} | wc -c", "é'" * 200_000).strip() == "600000"


@pytest.mark.parametrize(
    ("action", "query", "message"),
    [
        ("echo {x} >&2; exit 3", "why", "Step `a`: The command exited with status 3:\nwhy"),
        ("echo {x}", "a\0", "NUL"),
    ],
)
def test_failures(home, action, query, message):
    with pytest.raises(IntentlyError, match=message):
        output_of(action, query)
