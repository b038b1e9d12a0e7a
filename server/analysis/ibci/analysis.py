"""An `.ibci` file, as an editor or `intently check` sees it."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ..diagnostics import Diagnostic, FileCode
from ..interface import AnalysisInputs, Completion, Hover, Signature
from ..lazy import cached_property, locked_property
from ..messages import tr
from ..project import NoProject
from ..text import MAX_SOURCE_BYTES, Span, is_too_large
from .flow.intent_checks import intent_warnings
from .modules.module import Module
from .modules.program import Memory, Program, normalised
from .syntax.offsets import Offsets
from .types import ANY, Builtin, Symbol

if TYPE_CHECKING:
    from .ide.features import ProgramFeatures

_MEMORY = Memory(files=200)
_OPENS_COMPLETION = re.compile(r"""(?:[.$@]|MOCK:|@[-+] ?#|pipeline\.run\(["']|\b(?:import|from) )\Z""")
_INDENTATION = re.compile(r"[ \t]+(?=[^\s#])")
_ABOUT = re.compile(r"\ufeff?(?:#(?:!|[ \t]*intently:)[^\r\n]*[\r\n]+)*#([^\r\n]*)")


class ProgramAnalysis:
    title = None

    def __init__(self, text: str, inputs: AnalysisInputs, memory: Memory = _MEMORY) -> None:
        self._is_too_large = is_too_large(text)
        self._text = "" if self._is_too_large else text
        self._inputs = inputs
        self._memory = memory
        self._offsets = Offsets(self._text)

    @property
    def about(self) -> str:
        """The comment on the first line."""
        found = _ABOUT.match(self._text)
        return found[1].strip() if found else ""

    def _program(self, text: str, is_temporary: bool) -> Program:
        inputs = self._inputs
        predefined = [
            Symbol(
                name,
                "variable",
                ANY if value is None else Builtin(type(value).__name__),
                tr("Given to the program."),
            )
            for name, value in inputs.predefined.items()
        ]
        return Program(
            inputs.project or NoProject(), self._memory, inputs.key, text, predefined, is_temporary
        )

    @locked_property
    def program(self) -> Program:
        return self._program(self._text, is_temporary=False)

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        if self._is_too_large:
            message = tr(
                "The file is larger than {limit:,} bytes. Split it into modules.",
                limit=MAX_SOURCE_BYTES,
            )
            return [Diagnostic(FileCode.UNREADABLE, Span(0, 1), message, "error")]
        entry = self.program.entry
        found = sorted([*entry.diagnostics, *intent_warnings(entry)], key=lambda one: one.span)
        return [replace(one, span=self._offsets.outward(one.span)) for one in found]

    @cached_property
    def features(self) -> "ProgramFeatures":
        from .ide.features import ProgramFeatures

        return ProgramFeatures(self._text, self.program.entry, self._offsets, self._inputs)

    def depends_on(self, key: str) -> bool:
        entry = self.program.entry
        has_failed_imports = any(resolved.diagnostics for resolved in entry.imports.values())
        is_plugin = key.endswith("_spec.py") and bool(entry.imports)
        is_module = key in self.program.modules or (has_failed_imports and key.endswith(".ibci"))
        return is_module or is_plugin or self.features.samples.depends_on(key)

    def opens_completion(self, offset: int) -> bool:
        return _OPENS_COMPLETION.search(self._text, max(offset - 20, 0), offset) is not None

    def _marked(self, offset: int, after_mark: str = "") -> Module:
        from .ide.completion import MARK

        text = normalised(self._text)
        return self._program(text[:offset] + MARK + after_mark + text[offset:], is_temporary=True).entry

    def complete(self, offset: int) -> list[Completion]:
        from .ide.completion import completions_at

        at = self._offsets.inward(offset)
        text = normalised(self._text)
        indentation = _INDENTATION.match(text, text.rfind("\n", 0, at) + 1)
        if indentation and at < indentation.end():
            # A mark inside the indentation would end the block. So the mark gets its own line in the block.
            marked, cursor = self._marked(indentation.end(), "\n" + indentation[0]), Span(at, at)
            found = [replace(one, replaces=cursor) for one in completions_at(marked, indentation.end())]
        else:
            found = completions_at(self._marked(at), at)
        if self._offsets.is_identity:
            return found
        return [replace(one, replaces=self._offsets.outward(one.replaces)) for one in found]

    def signature(self, offset: int) -> Signature | None:
        from .ide.signature_help import signature_at

        at, module = self._offsets.inward(offset), self.program.entry
        # A mark would break `f(1‸)`. It is needed only if the code ends before the cursor, as in `f(1, ‸`.
        return signature_at(module, at) or signature_at(self._marked(at), at)

    def hover(self, offset: int) -> Hover | None:
        from .ide.hover import hover_at

        found = hover_at(self.program.entry, self.features.previewer, self._offsets.inward(offset))
        outward = self._offsets.outward
        return found and Hover(outward(found.span), found.markdown, found.site and outward(found.site))
