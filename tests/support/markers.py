"""Checks the marks of an example. It uses only the interface that every language shares."""

import json
import re
from collections import Counter
from types import SimpleNamespace

from intently.analysis import navigation
from intently.analysis.config.model import Config, Node
from intently.analysis.features import Edit, edited
from intently.analysis.interface import AnalysisInputs
from intently.analysis.languages import analyse, is_program
from intently.analysis.text import LineIndex, Span, line_around
from intently.exec.ibci.project import project_of
from intently.exec.workflow import Setup

CONFIG = Config(nodes=(Node("ollama", "smol", role="small"), Node("ollama", "big", role="large")))
PIPELINES = [SimpleNamespace(title="grammar"), SimpleNamespace(title="log-filter")]
SEVERITIES = ("error", "warning", "info", "hint")
ANY_HOLE = "‹…›"
ANY_TEXT = "<ANY>"


class Mismatch(Exception):
    pass


def expect(is_right, actual):
    if not is_right:
        raise Mismatch(f"got {actual!r}")


def expect_equal(actual, expected):
    expect(actual == expected, actual)


def clean(text):
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


class Workspace:
    """An example's files, written into a folder. It implements `navigation.Workspace`."""

    def __init__(self, folder, files, unsaved):
        self.folder = folder
        self.files = files
        self._unsaved = unsaved
        self._analyses = {}

    @classmethod
    def written(cls, folder, files):
        for name, text in {"ibci.json": "{}", **files}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())
        return cls(folder, files, {})

    def key(self, name):
        return str(self.folder / name)

    def name(self, key):
        return key.removeprefix(str(self.folder)).replace("\\", "/").removeprefix("/")

    def text(self, key):
        return self.files[self.name(key)]

    def keys_with(self, word):
        return [self.key(name) for name, text in self.files.items() if is_program(name) and word in text]

    def analysis(self, key):
        if key not in self._analyses and is_program(key):
            self._analyses[key] = self._analysed(key)
        return self._analyses.get(key)

    def _analysed(self, key):
        setup = Setup(pipelines=lambda: PIPELINES, buffer=lambda path: self._unsaved.get(str(path)))
        project = project_of(self.folder / self.name(key), setup)
        inputs = AnalysisInputs(config=CONFIG, key=key, is_program=True, project=project)
        return analyse(self.text(key), inputs)

    def with_texts(self, texts):
        files = self.files | {self.name(key): text for key, text in texts.items()}
        return Workspace(self.folder, files, self._unsaved | texts)


def diagnostics_of(analysis):
    return [*analysis.diagnostics, *analysis.features.late_diagnostics()]


def matches(expected, actual):
    """Compares two texts. In the expected one, `ANY_HOLE` stands for a hole with any label."""
    return re.fullmatch("‹[^›]*›".join(map(re.escape, expected.split(ANY_HOLE))), actual) is not None


def expect_words(argument, actual):
    """Each word must be among the actual ones, and each `!word` must not."""
    wrong = [word for word in argument.split() if (word.removeprefix("!") in actual) == word.startswith("!")]
    expect(argument and not wrong, {"wrong": wrong, "all": actual})


class Operations:
    """Each public method checks the marks of that name, and raises `Mismatch` for a wrong answer."""

    def __init__(self, workspace, example, mark):
        self._workspace = workspace
        self._example = example
        self._span = mark.span
        self._key = workspace.key(mark.file)
        self._text = workspace.text(self._key)
        self._analysis = workspace.analysis(self._key)
        self._features = self._analysis.features

    # Hover

    def _hover(self):
        found = self._analysis.hover(self._span.start)
        expect(found, None)
        return found

    def hover(self, declaration):
        found = self._hover()
        expect_equal(found.markdown.split("\n")[1].partition("  #")[0], declaration)
        expect(found.span == self._span, found.span.of(self._text))

    def hover_has(self, text):
        markdown = self._hover().markdown
        expect(text and text in markdown, markdown)

    def no_hover(self, _):
        expect_equal(self._analysis.hover(self._span.start), None)

    # Completion and signature help

    def _completions(self):
        return {one.label: one for one in self._analysis.complete(self._span.start)}

    def complete(self, labels):
        expect_words(labels, list(self._completions()))

    def no_complete(self, _):
        expect_equal(list(self._completions()), [])

    def accept(self, argument):
        label, line = argument.split(" => ")
        offered = self._completions()
        expect(label in offered, list(offered))
        text = edited(self._text, [Edit(offered[label].replaces, offered[label].text)])
        expect_equal(clean(line_around(text, offered[label].replaces.start).of(text)).strip(), line)

    def trigger(self, _):
        expect_equal(self._analysis.opens_completion(self._span.start), True)

    def no_trigger(self, _):
        expect_equal(self._analysis.opens_completion(self._span.start), False)

    def signature(self, label):
        found = self._analysis.signature(self._span.start)
        expect(found, None)
        shown = [f"«{one}»" if at == found.active else one for at, one in enumerate(found.parameters)]
        expect_equal(found.label.replace(f"({', '.join(found.parameters)}", f"({', '.join(shown)}", 1), label)

    def no_signature(self, _):
        expect_equal(self._analysis.signature(self._span.start), None)

    # Navigation

    def _referent(self):
        mention = navigation.mention_at(self._analysis, self._span.start)
        expect(mention, None)
        return mention.referent

    def _expect_places(self, search, label, operations):
        found = search(self._workspace, self._key, self._referent())
        actual = [(self._workspace.name(key), one.span) for key, ones in found.items() for one in ones]
        marks = [one for one in self._example.marks if one.operation in operations and one.argument == label]
        if sorted(actual) != sorted((one.file, one.span) for one in marks):
            places = [describe(self._example, file, span) for file, span in sorted(actual)]
            raise Mismatch(f"got the {search.__name__} {places}")

    def defines(self, label):
        self._expect_places(navigation.definitions, label, ["defines"])
        self._expect_places(navigation.references, label, ["defines", "uses"])

    uses = defines

    def rename(self, new_name):
        try:
            edits = navigation.rename(self._workspace, self._key, self._referent(), new_name)
        except navigation.Refused as refusal:
            raise Mismatch(f"got the refusal: {refusal}") from None
        texts = {
            self._workspace.name(key): clean(edited(self._workspace.text(key), ones))
            for key, ones in edits.items()
        }
        expect_equal(texts, self._example.after)

    def no_rename(self, new_name):
        try:
            edits = navigation.rename(self._workspace, self._key, self._referent(), new_name)
        except navigation.Refused:
            return
        raise Mismatch(f"got {edits}")

    def link(self, target):
        found = [self._workspace.name(one.target) for one in self._features.links() if one.span == self._span]
        expect_equal(found, [target])

    def depends_on(self, files):
        names = [name.removeprefix("!") for name in files.split()]
        expect_words(files, [name for name in names if self._analysis.depends_on(self._workspace.key(name))])

    # Fixes

    def _fixes(self):
        found = [one for one in diagnostics_of(self._analysis) if one.span == self._span]
        expect(found, "no diagnostic")
        return [fix for one in found for fix in self._features.fixes(one)]

    def _expect_among(self, fixes, line):
        text = clean(self._text)
        if line:
            lines = text.split("\n")
            number = LineIndex(self._text).line_of(self._span.start)
            lines[number] = re.match(r"\s*", lines[number])[0] + line
            expected = "\n".join(lines)
        else:
            expected = self._example.after[self._workspace.name(self._key)]
        results = [clean(edited(self._text, fix.edits)) for fix in fixes]
        pattern = ".+".join(map(re.escape, expected.split(ANY_TEXT)))
        expect(any(re.fullmatch(pattern, result) for result in results), results)

    def fix(self, line):
        self._expect_among(self._fixes(), line)

    def no_fix(self, _):
        expect_equal(self._fixes(), [])

    def improve(self, line):
        self._expect_among(self._features.improvements(self._span.start), line)

    def no_improve(self, _):
        expect_equal(self._features.improvements(self._span.start), [])

    # What is drawn in the text

    def token(self, description):
        found = [
            one.kind + " definition" * one.is_definition + " built-in" * one.is_built_in
            for one in self._features.tokens()
            if one.span == self._span
        ]
        expect_equal(found, [description])

    def fold(self, _):
        folds = self._features.folds()
        expect(self._span in folds, [one.of(self._text) for one in folds])

    def inlay(self, argument):
        kind, _, label = argument.partition(" ")
        hints = self._features.hints(Span(0, len(self._text)))
        expect_equal([one.parts[kind] for one in hints if one.offset == self._span.end], [label])

    def no_inlay(self, _):
        expect_equal(self._features.hints(self._span), [])

    def lenses(self, actions):
        expect_equal([one.action for one in self._features.lenses()], actions.split())

    # Prompt previews

    def _preview(self):
        stops = [one for one in self._features.stops() if self._span.touches(one.name_span.start)]
        preview = stops and stops[0].preview()
        expect(preview, "no preview")
        return preview

    def _message(self, role):
        return next((one.text for one in self._preview().messages if one.role == role), None)

    def user(self, quoted):
        text = self._message("user")
        expect(matches(json.loads(quoted), text), text)
        holes = self._preview().holes
        expect(set(re.findall("‹[^›]*›", text)) <= set(holes), holes)

    def intents(self, listed):
        expected, actual = json.loads(listed), self._preview().intents
        expect(len(expected) == len(actual) and all(map(matches, expected, actual)), actual)
        system = self._message("system")
        expect(all(intent in system for intent in actual), system)

    def system_has(self, quoted):
        expect(json.loads(quoted) in self._message("system"), self._message("system"))

    def system_lacks(self, quoted):
        expect(json.loads(quoted) not in self._message("system"), self._message("system"))

    def retry_has(self, quoted):
        expect(json.loads(quoted) in (self._message("retry") or ""), self._message("retry"))

    def no_retry(self, _):
        expect_equal(self._message("retry"), None)

    def target(self, type_name):
        expect_equal(self._preview().run, type_name)


def describe(example, file, span):
    text = example.files[file]
    line = line_around(text, span.start)
    marked = f"{text[line.start : span.start]}«{span.of(text)}»{text[span.end : line.end]}"
    return f"{file}:{LineIndex(text).line_of(span.start) + 1}: {clean(marked).strip()}"


def _diagnostic_failures(workspace, example):
    expected = Counter(
        (mark.file, mark.span, f"{mark.operation} {mark.argument}")
        for mark in example.marks
        if mark.operation in SEVERITIES
    )
    found = [
        ((file, one.span, f"{one.severity} {one.code.id}"), one.message)
        for file in filter(is_program, example.files)
        for one in diagnostics_of(workspace.analysis(workspace.key(file)))
    ]
    actual, messages = Counter(place for place, _ in found), dict(found)
    for file, span, kind in (expected - actual).elements():
        yield f"missing {kind} at {describe(example, file, span)}"
    for file, span, kind in (actual - expected).elements():
        yield f"unexpected {kind} at {describe(example, file, span)} ({messages[file, span, kind]})"


def _outline_lines(symbols, text, indent=""):
    for one in symbols:
        expect(one.name_span.of(text) == one.name and one.span.holds(one.name_span), one)
        yield f"{indent}{one.kind} {one.name}{one.detail and ': '}{one.detail}\n"
        yield from _outline_lines(one.children, text, indent + "    ")


def failures_of(example, folder):
    """Returns one line for each wrong answer and for each diagnostic that has no mark."""
    workspace = Workspace.written(folder.resolve(), example.files)
    failures = list(_diagnostic_failures(workspace, example))
    for mark in example.marks:
        if mark.operation not in SEVERITIES:
            operation = getattr(Operations(workspace, example, mark), mark.operation.replace("-", "_"))
            try:
                operation(mark.argument)
            except Mismatch as mismatch:
                failures.append(f"line {mark.line}: `{mark.operation} {mark.argument}` {mismatch}")
    asks_for_after = (one.operation == "rename" or not one.argument for one in _changing_marks(example))
    if example.after and not any(asks_for_after):
        failures.append("no mark uses the `after` block")
    if example.outline is not None:
        symbols = workspace.analysis(workspace.key("main.ibci")).features.outline()
        outline = "".join(_outline_lines(symbols, example.files["main.ibci"]))
        if outline != example.outline:
            failures.append(f"the outline is\n{outline}")
    return failures


def _changing_marks(example):
    return [mark for mark in example.marks if mark.operation in ("rename", "fix", "improve")]
