"""Tests of IBC-Inter written as source text: «…» marks a range, and <CURSOR> the cursor."""

import re
from textwrap import dedent

from intently.analysis.ibci.analysis import ProgramAnalysis
from intently.analysis.ibci.modules.program import Memory
from intently.analysis.interface import AnalysisInputs
from intently.exec.ibci.project import project_of
from intently.exec.workflow import Setup
from support.marks import CONFIG

CURSOR = "<CURSOR>"


def program(text):
    return dedent(text).removeprefix("\n")


def as_saved(text):
    """The same text, as different editors save it."""
    return [text, "\ufeff" + text.replace("\n", "\r\n"), text.replace("\n", "\r"), text.removesuffix("\n")]


def analysed(text, path=None, memory=None, pipelines=()):
    """With a path, its imports are found on disk."""
    project = project_of(path, Setup(pipelines=lambda: pipelines)) if path else None
    around = AnalysisInputs(config=CONFIG, key=str(path or "main.ibci"), is_program=True, project=project)
    return ProgramAnalysis(text, around, memory or Memory())


def check_diagnostics(marked, *expected, **options):
    """For each mark in order, `severity code` or `severity code: part of the message`."""
    for with_marks in as_saved(program(marked)):
        text = re.sub("[«»]", "", with_marks)
        ranges = [
            (found.start() - 2 * number, found.end() - 2 * number - 2)
            for number, found in enumerate(re.finditer("«.*?»", with_marks, re.DOTALL))
        ]
        found = analysed(text, **options).diagnostics
        described = [(f"{one.severity} {one.code.id}", one.span.of(text), one.message) for one in found]
        assert [kind for kind, _, _ in described] == [one.partition(":")[0] for one in expected], described
        assert [(one.span.start, one.span.end) for one in found] == ranges, described
        for one, wanted in zip(found, expected, strict=True):
            assert wanted.partition(": ")[2] in one.message


def at_cursor(marked, **options):
    marked = program(marked)
    return analysed(marked.replace(CURSOR, ""), **options), marked.index(CURSOR)


def completions(marked, **options):
    analysis, offset = at_cursor(marked, **options)
    return {completion.label: completion for completion in analysis.complete(offset)}


def completed(marked, label, **options):
    """The cursor's line after accepting a completion."""
    chosen, marked = completions(marked, **options)[label], program(marked)
    text = marked.replace(CURSOR, "")
    text = text[: chosen.replaces.start] + chosen.text + text[chosen.replaces.end :]
    return text.split("\n")[marked[: marked.index(CURSOR)].count("\n")].strip()


def signature(marked, **options):
    """The label, with the active parameter in «»."""
    analysis, offset = at_cursor(marked, **options)
    found = analysis.signature(offset)
    if found is None:
        return None
    parameters = [f"«{one}»" if at == found.active else one for at, one in enumerate(found.parameters)]
    return found.label.replace(f"({', '.join(found.parameters)}", f"({', '.join(parameters)}", 1)


def hover(marked, **options):
    analysis, offset = at_cursor(marked, **options)
    found = analysis.hover(offset)
    return found and found.markdown


def messages(marked, **options):
    """The messages of the hovered prompt, by their titles in lower case."""
    blocks = re.findall(r"\*\*(.+?)\*\*\n\n(`{3,})text\n(.*?)\n\2$", hover(marked, **options), re.S | re.M)
    return {title.lower(): text for title, _, text in blocks}


def intents(marked, **options):
    lines = messages(marked, **options)["system"].split("\n")
    return [line.removeprefix("- ") for line in lines if line.startswith("- ")]


def sources(marked, **options):
    below = hover(marked, **options).rpartition("```")[2]
    return [line.removeprefix("- ") for line in below.replace("\\", "").split("\n") if line.startswith("- ")]
