"""Runs the wrong and the right example of every code in docs/diagnostics.md, and each quick fix for them."""

import json
import re
from pathlib import Path
from textwrap import indent

import pytest

from intently.analysis.diagnostics import errors_in
from intently.analysis.features import edited
from intently.analysis.languages import analyse
from intently.analysis.silencing import Silencer
from intently.cli import check
from intently.cli.output import Output
from intently.exec.library.languages import analysis_inputs
from intently.exec.workflow import Setup
from support.home import write

PAGE = (Path(__file__).parent.parent / "docs" / "diagnostics.md").read_text(encoding="utf-8")
EXAMPLES = {
    code: (kind, diff) for code, kind, diff in re.findall(r"## (\S+)\n.*?```diff (\w+)\n(.*?)```", PAGE, re.S)
}
STEP = "- tag: tag_a\n  run: small\n  action: Say {x}\n  val:\n    - name: x\n"
FIXABLE = re.findall(
    r"\S+",
    """
    unknown-key bad-value old-format unknown-arg unknown-tag unknown-operator unknown-placeholder
    literal-data literal-placeholder collapsed-braces missing-input final-newline guard-on-list
    unbraced-regex filter-drops inverted-fail each-on-list needs-text ast-on-path shell-runs-value
    unknown-provider SEM_001 SEM_002 DEP_001 DEP_003 full-width unused-intent nothing-to-remove no-parser
    bad-protocol bad-mock bad-reply
    """,
)


def whole_file(kind, text):
    if kind == "candidate":
        kind, text = "steps", STEP + indent(text, " " * 6)
    if kind == "steps":
        kind, text = "pipeline", "actions:\n" + indent(text, "  ")
    if kind == "node":
        kind, text = (
            "config",
            "cluster:\n  - model: smol\n"
            + indent("provider: ollama\n" * ("provider" not in text) + text, "    "),
        )
    if kind == "pipeline":
        steps = "actions: [{tag: tag_a, run: small, action: Hello}]\n" * ("actions:" not in text)
        return (
            "version: 0.0.2\nabout: An example\n"
            + "name: demo\n" * (not text.startswith("name"))
            + text
            + steps
        )
    return "version: 0.0.4\n" + text if kind == "config" and "version:" not in text else text


def saved(home, code, sign):
    """Writes the wrong or the right version of an example, with the files that it names."""
    kind, diff = EXAMPLES[code]
    text = whole_file(kind, "".join(line[1:] for line in diff.splitlines(True) if line[0] in (" ", sign)))
    folder = home.project / ".vibe-action" / "actions"
    write(folder / "a.yaml", whole_file("pipeline", "name: existing\n"))
    home.file("sound.ibci", "int helper = 1\n")
    home.file("broken.ibci", "print(nothing)\n")
    write(home.project.parent / "outside.ibci", "int helper = 1\n")
    (home.project / "latin1.ibci").write_bytes(b"# caf\xe9\n")
    for depth in range(41) if code == "DEP_004" else ():
        home.file(f"deep{depth}.ibci", f"import deep{depth + 1}\n" * (depth < 40))
    path = {"ibci": home.project / "main.ibci", "node": home.config, "config": home.config}.get(
        kind, folder / "b.yaml"
    )
    path.write_bytes(text.encode("latin-1" if "as Latin-1" in text else "utf-8"))
    return path


def checked(capsys, *paths, options=()):
    check.main([*options, "--format", "json", *map(str, paths)], Output())
    return [found["code"] for found in json.loads(capsys.readouterr().out)]


def test_the_wrong_example_of_a_failed_run_fails_and_the_right_one_runs(home):
    assert [home.run("run", str(saved(home, "run-failed", sign))).returncode for sign in "-+"] == [1, 0]


@pytest.mark.parametrize("code", [code for code in EXAMPLES if code != "run-failed"])
def test_the_wrong_example_has_the_code_and_the_right_one_is_clean(home, capsys, code):
    also = [home.project / ".vibe-action"] if code == "prompt-too-long" else []
    options = ["--portable"] if code == "not-portable" else []
    assert code in checked(capsys, saved(home, code, "-"), *also, options=options)
    assert checked(capsys, saved(home, code, "+"), *also, options=options) == []


@pytest.mark.parametrize("code", FIXABLE)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_fix_removes_its_diagnostic_and_adds_no_error(home, code, line_end):
    path = saved(home, code, "-")
    around = analysis_inputs("elsewhere", path, Setup())

    def shown(text):
        analysis = analyse(text, around)
        return Silencer(text, analysis.features).shown(analysis.diagnostics)

    text = path.read_text(encoding="utf-8").replace("\n", line_end)
    features, diagnostic = (
        analyse(text, around).features,
        next(one for one in shown(text) if one.code.id == code),
    )
    assert features.fixes(diagnostic)
    for fix in filter(None, [*features.fixes(diagnostic), Silencer(text, features).fix_for(diagnostic)]):
        after = shown(edited(text, fix.edits))
        assert not errors_in(after) and code not in [one.code.id for one in after], fix
