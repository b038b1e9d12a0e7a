"""Quick fixes that change more than the text under a diagnostic."""

import re
from collections.abc import Iterator

from ...diagnostics import Diagnostic
from ...features import Edit, Fix
from ...messages import tr
from ...text import Span
from ...yaml.codes import YamlCode
from ...yaml.editing import Editor, written
from ...yaml.nodes import Sequence
from ..codes import VibeCode
from ..evaluation.inputs import query_candidates
from ..syntax.model import Candidate, Chain, Pipeline, Step
from ..tags import TAGS

# A list may start with an anchor.
_OPENER = re.compile(r"(?:&\S+|#.*|\s)*+([\[-])")
_WORD = r"\w[\w -]*+"
_LIST_OF_WORDS = re.compile(
    rf"(?:\(\?i\))?\^?(?:\\s\*|\\b)?(?:\((?:\?i?:)?)?({_WORD}(?:\|{_WORD})+)\)?(?:\\s\*|\\b)?\$?"
)
_FULL_WIDTH = str.maketrans("｜：", "|:")


class Fixer:
    def __init__(self, text: str, pipeline: Pipeline) -> None:
        self._text = text
        self._pipeline = pipeline
        self._editor = Editor(text)

    def fixes(self, diagnostic: Diagnostic) -> Iterator[Fix]:
        code, span = diagnostic.code, diagnostic.span
        step = next((step for step in self._pipeline.steps if step.node.span.holds(span)), None)
        if code is VibeCode.MISSING_INPUT:
            yield from self._add_input()
        elif code is YamlCode.YAML_SYNTAX and span.of(self._text).endswith("："):
            yield Fix(tr("Write `: `"), (Edit(Span(span.end - 1, span.end), ": "),))
        elif step is None:
            return
        elif code in (VibeCode.UNKNOWN_PLACEHOLDER, VibeCode.LITERAL_PLACEHOLDER):
            yield from self._for_placeholder(step, span)
        elif code is VibeCode.FINAL_NEWLINE:
            yield from self._add_operator("trim", step, span)
        elif code in (VibeCode.NEEDS_TEXT, VibeCode.GUARD_ON_LIST, VibeCode.EACH_ON_LIST):
            yield from self._add_operator("join", step, span)
            yield from self._each_items(step, span)
        elif code is VibeCode.EACH_PRODUCT and not step.node.entry("zip"):
            yield Fix(tr("Add `zip: true`"), (self._editor.new_entry(step.node, "zip", "true", "run"),))
        elif code is VibeCode.SHELL_RUNS_VALUE and not step.node.entry("ask"):
            yield Fix(tr("Add `ask: true`"), (self._editor.new_entry(step.node, "ask", "true", "run"),))
        elif code is YamlCode.WRONG_TYPE and (braced := re.fullmatch(r"\{(\w+)\}", span.of(self._text))):
            is_data = self._text[: span.start].rstrip().endswith("data:")
            text = braced[1] if is_data else f"'{braced[0]}'"
            yield Fix(tr("Write `{text}`", text=text), (Edit(span, text),))
        elif code is VibeCode.IGNORED_ARGUMENT and self._text.endswith(":", 0, span.start):
            yield Fix(tr("Remove the argument"), (Edit(Span(span.start - 1, span.end), ""),), is_drastic=True)
        elif code is VibeCode.AST_ON_PATH:
            yield Fix(tr("Write `ast`"), (Edit(span, "ast"),))

    def reg_as_reply(self, offset: int) -> Iterator[Fix]:
        """Offers `reply` on a `reg` that is only a list of words."""
        for step in self._pipeline.steps:
            if not (step.is_model and step.reg and not step.node.entry("reply")):
                continue
            whole = Span(step.node.key_span("reg").start, step.reg.span.end)
            is_here = (
                step.reg.style not in ("|", ">")
                and whole.start < step.reg.span.start
                and whole.touches(offset)
            )
            if is_here and (found := _LIST_OF_WORDS.fullmatch(step.reg.value)):
                words = list(dict.fromkeys(found[1].split("|")))
                reply = (
                    "bool" if sorted(words) == ["false", "true"] else f"[{', '.join(map(written, words))}]"
                )
                yield Fix(
                    tr("Turn `reg` into `reply: {reply}`", reply=reply),
                    (Edit(whole, f"reply: {reply}"),),
                )

    def plain_punctuation(self, diagnostic: Diagnostic) -> Fix | None:
        """Offers to use ASCII punctuation.

        If that is the mistake, a similar operator name is a wrong guess.
        """
        written_ = diagnostic.span.of(self._text)
        plain = written_.translate(_FULL_WIDTH)
        if diagnostic.code is VibeCode.UNKNOWN_OPERATOR and plain != written_:
            return Fix(tr("Use ASCII punctuation"), (Edit(diagnostic.span, plain),))
        return None

    def _each_items(self, step: Step, key: Span) -> Iterator[Fix]:
        for node in (candidate.node for candidate in step.candidates):
            if node.flag("each") and node.key_span("each") == key:
                yield Fix(tr("Write `each: items`"), (Edit(node.required("each").span, "items"),))

    def _add_input(self) -> Iterator[Fix]:
        read = (candidate.tag or "" for _, candidate in query_candidates(self._pipeline))
        tag = next((tag for tag in read if TAGS[tag].from_editor), "query_raw")
        if (api := self._pipeline.node.mapping("api")) and api.entries and not api.entry("input"):
            yield Fix(
                tr("Add `input: {tag}`", tag=tag), (self._editor.new_entry(api, "input", tag, "output"),)
            )

    def _for_placeholder(self, step: Step, span: Span) -> Iterator[Fix]:
        for placeholder in step.undeclared:
            name, pipeline = placeholder.name, self._pipeline
            if step.where(placeholder) != span:
                continue
            tags = {*TAGS, *pipeline.args_by_name, *pipeline.steps_by_name} - {step.name}
            data = next((tag for tag in (name, f"tag_{name}", f"arg_{name}") if tag in tags), "query_raw")
            if edit := self._new_candidate(step, written(name), written(data)):
                yield Fix(tr("Declare `{name}` with `data: {data}`", name=name, data=data), (edit,))
            if step.is_model:
                yield Fix(
                    tr("Keep the braces as text: `{{{{{name}}}}}`", name=name),
                    (Edit(span, f"{{{{{name}}}}}"),),
                )

    def _new_candidate(self, step: Step, name: str, data: str) -> Edit | None:
        editor, entry = self._editor, step.node.entry("val")
        block, flow = [f"- name: {name}", f"  data: {data}"], f"{{name: {name}, data: {data}}}"
        if entry is None and step.node.is_flow:
            return editor.new_entry(step.node, "val", f"[{flow}]", "run")
        if entry is None:
            before = step.node.entry("run") or step.node.entries[0]
            lines = ["val:", *(f"  {line}" for line in block)]
            return editor.lines_after(before.value, editor.indent_of(before.key.span.start), lines)
        items, start = entry.value, entry.value.span.start
        if start == items.span.end and not step.node.is_flow:
            return editor.lines_after(entry.key, editor.indent_of(entry.key.span.start) + "  ", block)
        opener = _OPENER.match(self._text, start)
        if not isinstance(items, Sequence) or start < entry.key.span.start or opener is None:
            return None
        if opener[1] == "[":
            return Edit(Span(opener.end(), opener.end()), f"{flow}, " if items.items else flow)
        return editor.lines_after(items, editor.indent_of(opener.start(1)), block)

    def _add_operator(self, operator: str, step: Step, span: Span) -> Iterator[Fix]:
        """Adds the operator before the marked stage, or else at the end of the marked candidate's `mods`."""
        placeholder = next(
            (
                one
                for one in step.template.placeholders
                if step.action.span_of(one.span.start, one.span.end) == span
            ),
            None,
        )
        edits = []
        for candidate in step.candidates:
            if candidate.mods and candidate.mods.scalar.span.holds(span):
                edits.append(Edit(Span(span.start, span.start), f"{operator}|"))
            elif candidate.when and candidate.when.scalar.span.holds(span):
                # `when` sees the value before `mods`.
                return
            elif candidate.node.span.holds(span) or (
                placeholder and placeholder.name == candidate.name.value
            ):
                edits.append(self._appended(candidate, candidate.mods, operator))
        if edits:
            yield Fix(tr("Add `{operator}` to `mods`", operator=operator), tuple(edits))

    def _appended(self, candidate: Candidate, mods: Chain | None, operator: str) -> Edit:
        if mods and mods.links:
            end = mods.where(mods.links[-1].stage.span).end
            return Edit(Span(end, end), f"|{operator}")
        if entry := candidate.node.entry("mods"):
            return Edit(Span(entry.key.span.start, entry.value.span.end), f"mods: {operator}")
        return self._editor.new_entry(candidate.node, "mods", operator, "data")
