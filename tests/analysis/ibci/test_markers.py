"""Runs the marker files, and shows that their runner notices what is wrong."""

from pathlib import Path

import pytest

from support.markers import SEVERITIES, Operations, failures_of
from support.markers_syntax import MarkerSyntaxError, examples_in

MARKERS = Path(__file__).parent / "markers"
FILES = sorted(set(MARKERS.rglob("*.md")) - {MARKERS / "README.md"})


def examples():
    for path in FILES:
        markdown = path.read_text(encoding="utf-8")
        on_windows = examples_in(markdown, line_end="\r\n", start="\ufeff")
        for example, twin in zip(examples_in(markdown), on_windows, strict=True):
            name = path.relative_to(MARKERS).as_posix()
            yield pytest.param(name, example, twin, id=f"{name}: {example.title}")


@pytest.mark.parametrize(("file", "example", "with_bom_and_crlf"), list(examples()))
def test_example(file, example, with_bom_and_crlf, tmp_path):
    for saved, form in (("LF", example), ("BOM and CRLF", with_bom_and_crlf)):
        if failures := failures_of(form, tmp_path):
            pytest.fail("\n".join([f"{file}:{example.line} ({saved})", *failures]), pytrace=False)


def failures_in(code, folder, more=""):
    (example,) = examples_in(f"# Title\n```ibci\n{code}\n```\n{more}")
    return failures_of(example, folder)


def nested_blocks(depth):
    return "".join(f"{' ' * level}if True:\n" for level in range(depth)) + " " * depth


def test_blocks_nest_up_to_their_limit(tmp_path):
    assert failures_in(nested_blocks(60) + "pass", tmp_path) == []
    assert (
        failures_in(nested_blocks(60) + "«if» True:\n#: error PAR_002\n" + " " * 61 + "pass", tmp_path) == []
    )


def test_brackets_nest_up_to_their_limit(tmp_path):
    assert failures_in("(" * 100 + "1" + ")" * 100, tmp_path) == []
    assert failures_in("(" * 100 + "«(»1" + ")" * 101 + "\n#: error PAR_001", tmp_path) == []


def test_a_file_past_the_size_limit_is_refused_and_cannot_be_imported(tmp_path):
    large = f"```ibci large.ibci\n«#»\n#: error unreadable\n#{'x' * 2_000_000}\n```"
    assert failures_in("import «large»\n#: error DEP_002", tmp_path, large) == []


CALL = 'int n = 1\n@ Be brief.\nint m = «@~ Add $n ~»\nllmretry "Digits."'
# Each row has a program, a right mark for it, and a wrong mark.
RIGHT_AND_WRONG = [
    ("print(«x»)", "error SEM_001", "error SEM_003"),
    ("«break»", "warning nothing-to-leave", "error nothing-to-leave"),
    ("int «n» = 1", "hover int n", "hover str n"),
    ("int «n» = 1", "hover-has int", "hover-has str"),
    ("int «n» = 1", "hover int n", "no-hover"),
    ("int n = «1»", "no-hover", "hover int n"),
    ("print(math.<CURSOR>pi)", "complete pi !print", "complete print"),
    ("print(math.<CURSOR>pi)", "complete pi", "complete !pi"),
    ("print(math.<CURSOR>pi)", "accept e => print(math.e)", "accept e => print(math.epi)"),
    ("print(math.<CURSOR>pi)", "trigger", "no-trigger"),
    ("print(math.<CURSOR>pi)", "complete pi", "no-complete"),
    ("print(1<CURSOR>)", "no-trigger", "trigger"),
    ("func f(int a):\n    pass\nf(<CURSOR>1)", "signature f(«int a»)", "signature f(int a)"),
    ("func f(int a):\n    pass\nf(<CURSOR>1)", "signature f(«int a»)", "no-signature"),
    ("int «n» = 1", "defines n", "uses n"),
    ("int «n» = 1", "no-rename if", "no-rename m"),
    ("int «n» = 1", "no-rename if", "rename m"),
    ("«prnt»(1)\n#: error SEM_001", "fix print(1)", "fix len(1)"),
    ("«prnt»(1)\n#: error SEM_001", "fix print(1)", "no-fix"),
    ("print(1)", "no-improve", "improve print(2)"),
    ("int n = @~ Count ~", "target int", "no-improve"),
    ("int «n» = 1", "token variable definition", "token variable"),
    ("«if True:\n    pass»", "fold", "link main.ibci"),
    ("«pass»", "lenses run preview", "fold"),
    ("pass", "depends-on !other.ibci", "depends-on other.ibci"),
    ("pass", "no-inlay", "lenses run"),
    (CALL, "inlay target → int", "inlay target → str"),
    (CALL, "inlay target → int", "no-inlay"),
    (CALL, 'user "Add 1"', 'user "Add ‹…›"'),
    (CALL, 'intents ["Be brief."]', "intents []"),
    (CALL, 'system-has "Be brief."', 'system-has "Digits."'),
    (CALL, 'system-lacks "Digits."', 'system-lacks "Be brief."'),
    (CALL, 'retry-has "Digits."', 'retry-has "Words."'),
    (CALL, 'retry-has "Digits."', "no-retry"),
    (CALL, "target int", "target str"),
]


@pytest.mark.parametrize(("code", "right", "wrong"), RIGHT_AND_WRONG, ids=[row[2] for row in RIGHT_AND_WRONG])
def test_a_wrong_mark_fails(code, right, wrong, tmp_path):
    assert failures_in(f"{code}\n#: {right}", tmp_path) == []
    assert failures_in(f"{code}\n#: {wrong}", tmp_path)


def test_each_operation_is_shown_to_fail_and_is_in_the_readme():
    operations = {name.replace("_", "-") for name in vars(Operations) if not name.startswith("_")}
    assert operations - {wrong.split()[0] for _, _, wrong in RIGHT_AND_WRONG} == {"defines"}
    readme = (MARKERS / "README.md").read_text(encoding="utf-8")
    assert [name for name in (*operations, *SEVERITIES) if f"`{name}" not in readme] == []


def test_an_unexpected_diagnostic_fails(tmp_path):
    (failure,) = failures_in("print(x)", tmp_path)
    assert failure.startswith("unexpected error SEM_001 at main.ibci:1: print(«x»)")


def test_an_unexpected_diagnostic_in_another_file_fails(tmp_path):
    (failure,) = failures_in("pass", tmp_path, "```ibci lib.ibci\nbreak\n```")
    assert failure.startswith("unexpected warning nothing-to-leave at lib.ibci:1")


def test_a_diagnostic_with_another_range_fails(tmp_path):
    missing, unexpected = failures_in("«print(x)»\n#: error SEM_001", tmp_path)
    assert missing.startswith("missing") and unexpected.startswith("unexpected")


def test_a_reference_without_a_mark_fails(tmp_path):
    (failure,) = failures_in("int «n» = 1\n#: defines n\nprint(n)", tmp_path)
    assert "references" in failure


@pytest.mark.parametrize("block", ["```outline\nvariable n: str\n```", "```ibci after\nint m = 1\n```"])
def test_a_wrong_or_unused_block_fails(block, tmp_path):
    assert failures_in("int n = 1", tmp_path, block)


@pytest.mark.parametrize("code", ["«pass»", "«pass", "«a» + «b»\n#: no-hover"])
def test_a_range_without_a_mark_is_refused(code, tmp_path):
    with pytest.raises(MarkerSyntaxError):
        failures_in(code, tmp_path)


def test_an_unknown_operation_is_refused(tmp_path):
    with pytest.raises(AttributeError, match="hovers"):
        failures_in("pass\n#: hovers int n", tmp_path)
