"""A file with a BOM, CRLF or no final newline gives the same result as a clean one."""

import codecs

import pytest

from intently.analysis.interface import AnalysisInputs
from intently.analysis.languages import analyse
from support.pipelines import pipeline, step, val

PIPELINE = """\
version: 0.0.2
name: demo
about: 总结 a file
actions:
  - tag: tag_a
    run: small
    val:
      - name: text
        data: 我的 文件/草稿 1.txt
        mods: text|trim|split|join:,
    action: |-
      请总结 😋
      {text}
"""
FLOW = (
    "{version: 0.0.2, name: demo, about: 总结 a file, actions: [{tag: tag_a, run: small,\n"
    "\tval: [{name: text, data: 我的 文件/草稿 1.txt, mods: 'text|trim|split|join:,'}],"
    ' action: "请总结 😋\\n{text}"}]}\n'
)
ANCHORED = PIPELINE.replace("name: demo", "name: &same text").replace("- name: text", "- name: *same")
PROGRAM = """\
import file
llm sum(str text) -> str:
__user__
请总结 😋
$text
llmend
if True:
    print(sum(file.read("我的 文件/草稿 1.txt").strip().replace("\\n", ",")))
"""
CONFIG = "version: 0.0.3\ncluster:\n  - provider: ollama\n    host: URL\n    model: scripted\n"
FORMS = {
    "clean": str.encode,
    "BOM": lambda text: codecs.BOM_UTF8 + text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "Notepad": lambda text: codecs.BOM_UTF8 + text.rstrip("\n").replace("\n", "\r\n").encode(),
}


def ran(home, name, source, saved=str.encode, data=None):
    for path, text in ((name, source), ("我的 文件/草稿 1.txt", "一\ntwo\n")):
        home.file(path, "").write_bytes(data if data and path != name else saved(text))
    home.config.write_bytes(saved(CONFIG.replace("URL", home.node["host"])))
    return home.run("run", "--record", "我的 测试/a.case.yaml", name)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("name", "source"), [("工作 流.yaml", PIPELINE), ("程序 1.ibci", PROGRAM)])
def test_the_result_does_not_depend_on_how_files_are_saved(home, form, name, source):
    assert ran(home, name, source, FORMS[form]).stdout == "请总结 😋\n一,TWO\n"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.yaml", f"%YAML 1.2\n---\n{PIPELINE}...\n"),
        ("a.yaml", FLOW),
        ("a.yaml", ANCHORED),
        ("a.yaml", PIPELINE.replace("run: small", "run:\tsmall\t# a comment")),
        ("a.yaml", PIPELINE.replace("    val:", "\t\n\t# a comment\n  \t\n    val:") + "\t\n"),
        ("a.ibci", PROGRAM.replace("    print", "\tprint")),
    ],
)
def test_the_result_does_not_depend_on_how_the_text_is_written(home, name, source):
    assert ran(home, name, source).stdout == "请总结 😋\n一,TWO\n"


@pytest.mark.parametrize(("name", "source"), [("工作 流.yaml", PIPELINE), ("程序 1.ibci", PROGRAM)])
def test_in_a_locale_that_is_not_utf_8(home, monkeypatch, name, source):
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.setenv("PYTHONIOENCODING", "gbk")
    assert ran(home, name, source).stdout == "请总结 😋\n一,TWO\n"
    assert home.run("test").returncode == 0


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16"])
@pytest.mark.parametrize(("name", "source"), [("a.yaml", PIPELINE), ("a.ibci", PROGRAM)])
def test_another_encoding_is_named(home, encoding, name, source):
    for done in (
        ran(home, name, source, lambda text: text.encode(encoding)),
        ran(home, name, source, data="草稿\n".encode(encoding)),
    ):
        assert "Save it as UTF-8" in done.stderr


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16"])
def test_check_says_why_it_skips_yaml_that_it_cannot_read(home, encoding):
    home.file("a.yaml", "").write_bytes(PIPELINE.encode(encoding))
    assert (
        "a.yaml is skipped, though it may be a pipeline. The file is not UTF-8"
        in home.run("check", ".").stderr
    )


@pytest.mark.parametrize("run", ["small", "value"])
def test_a_preview_names_a_read_file_in_another_encoding(home, run):
    home.file("我的 文件/草稿 1.txt", "").write_bytes("草稿".encode("gbk"))
    shown = home.run("preview", home.file("a.yaml", PIPELINE.replace("small", run))).stdout
    assert "草稿 1.txt' seems not to be UTF-8" in shown


@pytest.mark.parametrize("form", FORMS)
def test_a_case_replays_however_it_is_saved(home, form):
    ran(home, "a.yaml", PIPELINE)
    case = home.project / "我的 测试/a.case.yaml"
    case.write_bytes(FORMS[form]("---\n\t# a comment\n\t\n" + case.read_text(encoding="utf-8")))
    assert home.run("test").stdout.endswith("1 passed\n")


def test_a_merge_key_is_named_as_the_cause(home):
    merging = PIPELINE.replace("- tag: tag_a", "- &first\n    tag: tag_a") + "  - {<<: *first, tag: tag_b}\n"
    assert "YAML 1.2 has no merge keys" in home.run("run", home.file("a.yaml", merging)).stderr


@pytest.mark.parametrize("command", ["check", "run"])
@pytest.mark.parametrize("source", ["import 工具", "from 工具.甲 import 乙"])
def test_a_module_whose_name_the_locale_cannot_spell_is_not_found(home, monkeypatch, command, source):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    done = home.run(command, home.file("a.ibci", source))
    assert done.returncode != 0 and "a.ibci:1:" in done.stdout + done.stderr


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mods", "printed"), [(r"split:\n\n|join:;", "a\nb;c\n"), ("grep:(?mR)^b$|split|join:;", "a;b;;c\n")]
)
def test_a_read_file_s_paragraphs_and_lines_whatever_ends_them(home, end, mods, printed):
    home.file("f.txt", "").write_bytes("a\nb\n\nc".replace("\n", end).encode())
    source = pipeline(step("tag_a", "{x}", "value", val("x", "f.txt", f"text|{mods}")))
    assert home.run("run", home.file("a.yaml", source)).stdout == printed


@pytest.mark.parametrize(("octal", "warns"), [(r"\272\272", True), (r"\346\261\211", False)])
def test_a_command_s_output_in_another_encoding_is_named(home, octal, warns):
    done = home.run("run", home.file("a.yaml", pipeline(step("tag_a", f"printf '{octal}'", "cmd"))))
    assert (done.returncode, "`tag_a` seems not to be UTF-8" in done.stderr) == (0, warns)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_a_bom_is_named(home, encoding):
    home.file("a.ibci", "").write_bytes("print(1)\n".encode(encoding))
    assert "starts like UTF-16" in home.run("run", "a.ibci").stderr


def test_check_finds_names_in_capitals(home):
    home.file("UP.IBCI", "print(nothing)\n")
    assert "UP.IBCI:1:7" in home.run("check", ".").stdout


def test_a_program_s_case_needs_no_final_newline(home):
    home.run("run", "--record", "a.case.yaml", home.file("a.ibci", "print(1)\n"))
    case = home.project / "a.case.yaml"
    case.write_bytes(case.read_bytes().rstrip())
    assert home.run("test").stdout.endswith("1 passed\n")


@pytest.mark.parametrize("is_program", [True, False])
def test_the_editor_counts_a_file_s_size_in_bytes_as_a_run_does(is_program):
    found = analyse("# " + "汉" * 700_000, AnalysisInputs("actions", is_program=is_program)).diagnostics
    assert any("larger than 2,000,000 bytes" in one.message for one in found)


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        (PIPELINE.replace("run: small", "run: &模型 small"), "anchor's name may hold only ASCII"),
        (PIPELINE.replace("run: small", "run: &my.role small"), "anchor's name may hold only ASCII"),
        ('{\n\t"name": "a",\n\t"about": "\\ud83d\\ude00",\n\t"actions": []\n}', "Write the character itself"),
    ],
)
def test_yaml_that_we_cannot_read_gets_advice_that_fits(home, source, advice):
    assert advice in home.run("run", home.file("a.yaml", source)).stderr
