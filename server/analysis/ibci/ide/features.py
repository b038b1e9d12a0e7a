"""The editor features of a program. Offsets refer to the file as it is saved."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from ...cancellation import check_cancelled
from ...costs import cost_of, has_windows, overflow
from ...diagnostics import Diagnostic
from ...directives import Directive, directives_in
from ...features import (
    DocumentLink,
    Edit,
    Fix,
    Hint,
    HintKind,
    LanguageFeatures,
    Lens,
    Mention,
    OutlineSymbol,
    Referent,
    Stop,
    Token,
)
from ...interface import AnalysisInputs
from ...lazy import cached_property, job_property
from ...messages import joined, tr
from ...prompts import Message, Preview
from ...samples import QUERY, Samples, sample_comment, samples_of
from ...text import Span, counted, shorten
from ..catalogue.builtins import BUILTINS
from ..catalogue.modules import MODULES
from ..modules.module import Module
from ..modules.placed import Placed
from ..prompts.previews import Previewer
from ..prompts.sampling import interpolations
from ..syntax import nodes as n
from ..syntax.lexer import KEYWORDS
from ..syntax.offsets import Offsets
from . import outline
from .fixes import fixes_for, handler_for
from .mentions import is_protocol, mentions_in


class ProgramFeatures(LanguageFeatures):
    def __init__(self, text: str, module: Module, offsets: Offsets, inputs: AnalysisInputs) -> None:
        self._text = text
        self._module = module
        self._offsets = offsets
        self._inputs = inputs

    def _locate(self, placed: Placed, span: Span) -> Span:
        check_cancelled()
        return self._offsets.outward(span.shifted(placed.offset))

    @cached_property
    def _directives(self) -> list[Directive]:
        return directives_in(self._text, self.texts)

    @cached_property
    def _interpolations(self) -> dict[str, Span]:
        """The first place of each `$name`."""
        found: dict[str, Span] = {}
        for name, placed, part in interpolations(self._module):
            found.setdefault(name, self._locate(placed, part.span))
        return found

    @property
    def _takes_query(self) -> bool:
        return "selection" in self._text

    @property
    def sample_names(self) -> list[str]:
        return [*([QUERY] if self._takes_query else []), *self._interpolations]

    @cached_property
    def samples(self) -> Samples:
        # Listing the names walks the whole program, which most keystrokes do not need.
        if not (self._directives or self._inputs.samples.picked):
            return Samples()
        return samples_of(self._directives, self.sample_names, self._inputs.samples)

    @job_property
    def previewer(self) -> Previewer:
        texts = {name: sample.text for name, sample in self.samples.by_name.items()}
        return Previewer(self._module, self._inputs.config, texts.get(QUERY), texts)

    @cached_property
    def mentions(self) -> Sequence[Mention]:
        found = mentions_in(self._module, self._locate)
        in_comments = [
            replace(one, span=one.span.shifted(comment.name_span.end - span.end))
            for comment in filter(None, map(sample_comment, self._directives))
            if (span := self._interpolations.get(comment.name))
            for one in found
            if span.start <= one.span.start < span.end
        ]
        return sorted([*found, *in_comments], key=lambda one: one.span) if in_comments else found

    def objection(self, referent: Referent, new_name: str) -> str | None:
        if objection := super().objection(referent, new_name):
            return objection
        is_member = referent.reach in ("member", "any member")
        if new_name in KEYWORDS or new_name in ("self", "super") or (is_member and is_protocol(new_name)):
            return tr(
                "`{name}` has a meaning of its own in the language. Choose another name.",
                name=new_name,
            )
        is_global = referent.reach == "project" and referent.scope is None
        if is_global and (new_name in BUILTINS or new_name in MODULES):
            return tr("`{name}` is built in. Choose another name.", name=new_name)
        return None

    def tokens(self) -> list[Token]:
        prompts = [
            Token(self._locate(placed, piece), "string")
            for placed, node in self._module.walk()
            if isinstance(node, n.Template)
            for piece in outline.prompt_pieces(placed, node)
        ]
        return [*super().tokens(), *prompts]

    def outline(self) -> list[OutlineSymbol]:
        return [
            heading
            for placed in self._module.top_level
            for heading in outline.headings(placed, placed.chunk.statements, self._locate)
        ]

    def folds(self) -> list[Span]:
        return outline.folds(self._module, self._locate)

    def texts(self) -> list[Span]:
        return list(outline.texts(self._module, self._locate))

    def links(self) -> list[DocumentLink]:
        comments = filter(None, map(sample_comment, self._directives))
        samples = [DocumentLink(*one.link) for one in comments if one.is_file]
        return [*outline.links(self._module, self._locate), *samples]

    def _outward(self, fixes: Iterable[Fix]) -> list[Fix]:
        return [
            replace(fix, edits=tuple(Edit(self._offsets.outward(edit.span), edit.text) for edit in fix.edits))
            for fix in fixes
        ]

    def fixes(self, diagnostic: Diagnostic) -> list[Fix]:
        span = Span(self._offsets.inward(diagnostic.span.start), self._offsets.inward(diagnostic.span.end))
        return [*super().fixes(diagnostic), *self._outward(fixes_for(self._module, diagnostic, span))]

    def improvements(self, offset: int) -> list[Fix]:
        return self._outward(handler_for(self._module, self._offsets.inward(offset)))

    def _calls(self, is_wanted: Callable[[Span], bool]) -> Iterator[tuple[n.Node, Span, Preview]]:
        for placed in self._module.placed:
            for node in sorted(placed.facts.reaching, key=lambda node: node.start):
                span = self._locate(placed, node.span)
                is_call = isinstance(node, n.Behaviour | n.Call)
                if is_call and is_wanted(span) and (preview := self.previewer.of(placed, node)):
                    yield node, span, preview

    def hints(self, within: Span) -> list[Hint]:
        hints = []
        for node, span, preview in self._calls(lambda span: within.touches(span.end)):
            if (cost := cost_of([preview])) is None:
                continue
            intents = preview.intents
            in_force = (
                f"@ {shorten(intents[0], 24)}" if len(intents) == 1 else counted(len(intents), "intent")
            )
            parts: dict[HintKind, str] = {
                "target": f"→ {preview.run}" if isinstance(node, n.Behaviour) else "",
                **cost.parts,
                # This comes last, because editors cut off the end of a long hint.
                "intents": in_force if intents else "",
            }
            tooltip = joined("\n", [*(f"@ {intent}" for intent in intents), cost.explanation])
            hints.append(Hint(span.end, parts, tooltip))
        return hints

    def late_diagnostics(self) -> list[Diagnostic]:
        config = self._inputs.config
        calls = self._calls(lambda _: True) if has_windows(config) else ()
        overflows = [one for _, span, preview in calls for one in overflow(cost_of([preview]), config, span)]
        return [*self.samples.problems, *overflows]

    def lenses(self) -> list[Lens]:
        top = Span(0, 0)
        return [
            Lens(top, "run"),
            Lens(top, "preview"),
            *([Lens(top, "sample")] if self._takes_query else []),
            *([Lens(top, "evaluate")] if self._takes_query and any(self._calls(lambda _: True)) else []),
        ]

    def _in_this_text(self, placed: Placed, node: n.Node) -> Preview | None:
        def outward(message: Message) -> Message:
            clues = (replace(one, span=one.span and self._offsets.outward(one.span)) for one in message.clues)
            return replace(message, clues=tuple(clues))

        preview = self.previewer.of(placed, node)
        if preview is None:
            return None
        # A sampled variable may hold the selection, or a value that is computed from it.
        wanted = (*preview.sampled, *([QUERY] if preview.sampled or QUERY in self.samples.by_name else []))
        sampled = tuple(name for name in self.sample_names if name in wanted)
        return replace(preview, messages=tuple(map(outward, preview.messages)), sampled=sampled)

    def stops(self) -> list[Stop]:
        stops: list[Stop] = []
        for placed, node in self._module.walk():
            called = self.previewer.llm_called_by(placed, node) if isinstance(node, n.Call) else None
            llm = called.node if called else node
            if isinstance(llm, n.Behaviour | n.Llm):
                name = tr("line {line}", line=self._module.line_of(placed.offset + node.start))
                run = llm.name.text if isinstance(llm, n.Llm) else str(placed.facts.targets.get(llm) or "str")
                span = self._locate(placed, node.span)
                # The range includes the start of the line, because the cursor is often there.
                around = Span(self._text.rfind("\n", 0, span.start) + 1, span.end)
                is_first = not stops or stops[-1].span.start < around.start
                stops.append(
                    Stop(
                        name,
                        run,
                        span,
                        around if is_first else span,
                        partial(self._in_this_text, placed, node),
                    )
                )
        return stops
