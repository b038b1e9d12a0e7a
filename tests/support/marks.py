"""Tests written as source text: «…» marks a range, and <CURSOR> the cursor."""

import re
from textwrap import dedent

from intently.analysis.config.model import Config, Node
from intently.analysis.interface import AnalysisInputs
from intently.analysis.languages import analyse

HEAD = "version: 0.0.2\nname: demo\nabout: A test\n"
CONFIG = Config(system="Be brief.", nodes=(Node("ollama", "smol", role="small", api_key="sk-secret"),))


def source(body, head=HEAD):
    return head + dedent(body).lstrip("\n")


def one_step(*lines, run="small", action="'{x}'"):
    """A step whose one candidate, `x`, has these further lines."""
    candidate = "".join(f"        {line}\n" for line in lines)
    return (
        f"actions:\n  - tag: tag_a\n    run: {run}\n    action: {action}\n    val:\n      - name: "
        f"x\n{candidate}"
    )


def analysed(text, location="actions"):
    return analyse(text, AnalysisInputs(location, CONFIG, facts={"system_os": "linux"}))


def check_diagnostics(marked, *expected, location="actions"):
    """For each mark in order, `severity code` or `severity code: part of the message`."""
    for line_end in ("\n", "\r\n"):
        with_marks = marked.replace("\n", line_end)
        text = re.sub("[«»]", "", with_marks)
        ranges = [
            (found.start() - 2 * number, found.end() - 2 * number - 2)
            for number, found in enumerate(re.finditer("«.*?»", with_marks, re.DOTALL))
        ]
        found = analysed(text, location).diagnostics
        described = [(f"{one.severity} {one.code.id}", one.span.of(text), one.message) for one in found]
        assert [kind for kind, _, _ in described] == [one.partition(":")[0] for one in expected], described
        assert [(one.span.start, one.span.end) for one in found] == ranges, described
        for one, wanted in zip(found, expected, strict=True):
            assert wanted.partition(": ")[2] in one.message


def completions(marked, location="actions"):
    text, offset = marked.replace("<CURSOR>", ""), marked.index("<CURSOR>")
    return {completion.label: completion for completion in analysed(text, location).complete(offset)}


def completed(marked, label):
    """The cursor's line after accepting a completion."""
    text, chosen = marked.replace("<CURSOR>", ""), completions(marked)[label]
    text = text[: chosen.replaces.start] + chosen.text + text[chosen.replaces.end :]
    return text.split("\n")[marked[: marked.index("<CURSOR>")].count("\n")].strip()


def hover(marked, location="actions"):
    found = analysed(marked.replace("<CURSOR>", ""), location).hover(marked.index("<CURSOR>"))
    return found and found.markdown
