"""Finds a stopped call's prompt and intents in the files as they are now."""

from dataclasses import dataclass

from ....analysis.diagnostics import errors_in
from ....analysis.errors import IntentlyError
from ....analysis.ibci.modules.module import Module
from ....analysis.ibci.modules.placed import Placed
from ....analysis.ibci.syntax import nodes as n
from ....analysis.ibci.syntax.chunks import Chunk
from ....analysis.messages import tr
from ..compiler.hooks import prompts_in
from ..source import Source
from ..wire import Place


@dataclass(frozen=True)
class Text:
    template: n.Template
    chunk: Chunk


def _contract(placed: Placed, node: n.Behaviour | n.Llm) -> object:
    """The running code depends on all of this."""
    if isinstance(node, n.Behaviour):
        return node.tag, placed.facts.targets.get(node)
    return node.name.text, node.result and placed.facts.types.get(node.result)


def _section(placed: Placed, node: n.Behaviour | n.Llm, marker: str) -> Text:
    holder = node if isinstance(node, n.Behaviour) else node.section(marker)
    return Text(holder.template if holder else n.Template(0, 0, []), placed.chunk)


def _intents_in(module: Module) -> list[tuple[Placed, n.Intent]]:
    return [(placed, node) for placed, node in module.walk() if isinstance(node, n.Intent)]


class FreshSource:
    """An edit moves lines, so prompts and intents are matched by their order in their file."""

    def __init__(self, running: Source) -> None:
        fresh = Source(running.path, running.setup.text_of(running.path), running.setup)
        if errors := errors_in([*fresh.analysis.diagnostics, *fresh.program.entry.diagnostics]):
            raise IntentlyError(tr("The file has an error. {message}", message=errors[0].message))
        self._old, self._new = running.program.modules, fresh.program.modules
        if self._old.keys() - self._new.keys():
            raise IntentlyError(tr("The program's imports have changed. Start again."))

    def prompt(self, file: str, number: int) -> dict[str, Text]:
        """Returns the text of `user`, and for an llm function that of `system`."""
        old, new = prompts_in(self._old[file]), prompts_in(self._new[file])
        if len(old) != len(new):
            raise IntentlyError(tr("A model call was added to the file, or removed from it. Start again."))
        if _contract(*old[number]) != _contract(*new[number]):
            raise IntentlyError(tr("The type, the tag or the name of this call has changed. Start again."))
        markers = ("user", "system") if isinstance(new[number][1], n.Llm) else ("user",)
        return {marker: _section(*new[number], marker) for marker in markers}

    def require_same_intents(self) -> None:
        def kinds(module: Module) -> list[object]:
            return [(node.operator, node.tag) for _, node in _intents_in(module)]

        if any(kinds(module) != kinds(self._new[key]) for key, module in self._old.items()):
            raise IntentlyError(
                tr("An intent was added or removed. Only texts can change in a run. Start again.")
            )

    def intent(self, place: Place) -> Text | None:
        """Returns the text of the intent statement that was at this place."""
        module = self._old[place[0]]
        for (placed, node), now in zip(_intents_in(module), _intents_in(self._new[place[0]]), strict=True):
            if module.line_of(placed.offset + node.start) == place[1]:
                return Text(now[1].template, now[0].chunk)
        return None
