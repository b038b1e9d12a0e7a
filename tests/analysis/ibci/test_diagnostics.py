from types import SimpleNamespace

import pytest

from support.home import write
from support.programs import analysed, check_diagnostics


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('str a = «"open»\n', "error LEX_002"),
        ("int count = 1\nprint(«cuont»)\n", "error SEM_001: Did you mean `count`"),
        ('str dish = ""\nprint(@~ Rate «$dsih» ~)\n', "error SEM_001: Did you mean `$dish`"),
        ("int a = 1\nint «a» = 2\n", "error SEM_002"),
        ('int a = «"x"»\n', "error SEM_003"),
        ("func f() -> str:\n    return «@~ a ~»\n", "error SEM_003"),
        ('func f(int a):\n    pass\nf(«"x"»)\n', "warning SEM_081"),
        ('int a = 1\n«llmretry» "x"\n', "error SEM_050"),
        ("int a = @~ a ~\nllmexcept:\n    «a» = 0\n", "error SEM_052"),
        ("import «nowhere»\n", "error DEP_001"),
        ("print«（»1)\n", "error full-width"),
        ("«@+ be brief»\nprint(1)\n", "warning unused-intent"),
        ("llm f(str «a»):\n__user__\nHello\nllmend\n", "warning unused-parameter"),
        ('ai.set_config("u", «"sk-a1B2c3D4e5F6g7H8i9J0k1L2"», "m")\n', "warning key-in-source"),
        ("«break»\n", "warning nothing-to-leave"),
    ],
)
def test_a_mistake_is_marked_however_the_file_is_saved(text, expected):
    check_diagnostics(text, expected)


def test_a_broken_line_hides_no_later_mistake_and_causes_none():
    found = analysed("func f(int a:\n    return a\nint b = f(1)\nprint(missing)\n").diagnostics
    assert [one.code.id[:3] for one in found] == ["PAR", "SEM"]


def test_an_import_is_checked_against_the_other_file(tmp_path):
    write(tmp_path / "lib.ibci", "int size = 1\n")
    check_diagnostics(
        "from lib import size, «szie»\nstr s = «size»\n",
        "error SEM_001",
        "error SEM_003",
        path=tmp_path / "a.ibci",
    )


def test_a_plugins_spec_is_read_but_never_run(tmp_path):
    spec = f'open({str(tmp_path / "ran")!r}, "w")\ndef __ibcext_metadata__():\n    return {{}}\n'
    write(
        tmp_path / "plugins/tool/_spec.py",
        spec + 'def __ibcext_vtable__():\n    return {"variables": {"N": "int"}}\n',
    )
    check_diagnostics("import tool\nstr s = «tool.N»\n", "error SEM_003", path=tmp_path / "a.ibci")
    assert not (tmp_path / "ran").exists()


def test_an_unknown_pipeline_is_a_warning(tmp_path):
    text = 'pipeline.run("grammar")\npipeline.run(«"gramar"»)\n'
    known = [SimpleNamespace(title="grammar")]
    check_diagnostics(
        text, "warning unknown-pipeline: Did you mean `grammar`", path=tmp_path / "a.ibci", pipelines=known
    )


@pytest.mark.parametrize(
    ("body", "can_run_off"),
    [
        ("if a > 0:\n        return 1", True),
        ("if a > 0:\n        return 1\n    else:\n        return 2", False),
        ("while True:\n        if a > 0:\n            break\n        return 1", True),
        ("while True:\n        for int b in [1]:\n            break\n        return 1", False),
    ],
)
def test_a_function_that_can_end_without_its_result_is_marked(body, can_run_off):
    if can_run_off:
        check_diagnostics(f"func «f»(int a) -> int:\n    {body}\n", "warning SEM_025")
    else:
        check_diagnostics(f"func f(int a) -> int:\n    {body}\n")
