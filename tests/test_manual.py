"""Follows docs/tutorial.md, and keeps the two READMEs and the manual's links in step."""

import re
import shlex
import shutil
from pathlib import Path

from support.debug_client import DebugClient

ROOT = Path(__file__).parent.parent
TUTORIAL = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
ENGLISH = (ROOT / "README.md").read_text(encoding="utf-8")
# Only the Chinese README has a section on mirrors.
CHINESE = re.sub(r"(?s)## 使用镜像\n.*?(?=\n## )", "", (ROOT / "README.zh.md").read_text(encoding="utf-8"))
BLOCK = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)


def answer(ticket):
    return "**Bug.**" if "crashes" in ticket else "Feature" if "dark" in ticket else "Question."


def patched(text, diff):
    lines = diff.splitlines(keepends=True)
    old = "".join(line[1:] for line in lines if not line.startswith("+"))
    assert text.count(old) == 1
    return text.replace(old, "".join(line[1:] for line in lines))


def run_session(home, session):
    """Each command must print what the page shows, where `…` stands for any text."""
    for command, _, shown in (each.partition("\n") for each in re.split(r"(?m)^\$ ", session)[1:]):
        program, *words = shlex.split(command)
        if program == "cp":
            shutil.copy(*words)
            continue
        done = home.run(*words)
        assert (program, done.returncode) == ("intently", 0), done.stderr
        pattern = ".*".join(re.escape(part.strip()) for part in shown.split("…"))
        assert re.fullmatch(pattern, done.stdout.strip(), re.DOTALL), done.stdout


def follow_blocks(home):
    """A block that is not a session makes or changes the file that the text has named last."""
    for block in BLOCK.finditer(TUTORIAL):
        language, text = block.groups()
        name = re.findall(r"`(\w+\.(?:yaml|csv))`", TUTORIAL[: block.start()])[-1]
        if language == "console":
            run_session(home, text)
        elif language == "diff":
            home.file(name, patched((home.project / name).read_text(encoding="utf-8"), text))
        else:
            home.file(name, text)


def test_the_tutorial_works_as_it_is_written(home, model):
    model.reply = answer
    follow_blocks(home)
    # There are two single runs, four rows in the batch with its trial, and four in the evaluation.
    assert len(model.requests) == 10

    [sample] = re.findall(r"sample = (.*)", TUTORIAL)
    unfit, fit = re.findall(r"Type `(reply = .*?)`", TUTORIAL)
    with DebugClient() as debugger:
        assert debugger.launch("classify.yaml", ["modelCall"], query=sample, stopOnEntry=True)
        assert debugger.go()
        assert sample in debugger.values("Prompt")["user"]
        debugger.evaluate(unfit)
        assert debugger.go()
        assert "no idea" in debugger.request("intently/prompt")["system"]
        debugger.evaluate(fit)
        assert debugger.go() is None
        assert debugger.output().strip() == "bug"
    assert len(model.requests) == 10

    home.own((home.project / "classify.yaml").read_text(encoding="utf-8"))
    assert home.run("classify", "It crashes.").stdout == "bug\n"


def commands_in(page):
    found = re.findall(r"`(intently .*?)`", page)
    for language, text in BLOCK.findall(page):
        if language == "console":
            found += re.findall(r"(?m)^\$ (.*)", text)
        elif language != "ibci":
            found += [line.partition("#")[0].strip() for line in text.splitlines()]
    return found


def links_in(page):
    """A file and its Chinese form count as one."""
    return [link.replace(".zh.", ".") for link in re.findall(r"\]\(([^#)][^)]*)\)", page)]


def test_the_two_readmes_have_the_same_commands_and_links():
    assert "scripts/test" in commands_in(ENGLISH)
    assert commands_in(CHINESE) == commands_in(ENGLISH)
    assert "docs/tutorial.md" in links_in(ENGLISH)
    assert links_in(CHINESE) == links_in(ENGLISH)


def anchors_in(path):
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", path.read_text(encoding="utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_each_link_to_a_section_finds_it():
    links = [
        (page.parent / name if name else page, anchor)
        for pattern in ("README*.md", "docs/*.md", "clients/*/README.md")
        for page in ROOT.glob(pattern)
        for name, anchor in re.findall(r"\]\(([^:#)]*)#([^)]+)\)", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [(path, anchor) for path, anchor in links if anchor not in anchors_in(path)] == []
