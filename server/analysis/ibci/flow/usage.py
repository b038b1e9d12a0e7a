"""How a whole program may change the variables of one module, and the settings."""

from collections import Counter
from collections.abc import Hashable

from ..checking.environment import OPEN
from ..modules.module import Module
from ..modules.placed import Placed
from ..syntax import nodes as n
from .states import SETTINGS
from .summaries import summary_of

LOAD_STATE = "ihost.load_state"


class Usage:
    """The totals of the chunk summaries. `ChunkSummary` describes `volatile` and `escaping`."""

    def __init__(self, module: Module) -> None:
        self.volatile: set[Hashable] = set()
        self.escaping: set[Hashable] = set()
        self.setters: Counter[str] = Counter()
        """How many places in the program change each setting, or load a saved state."""
        self.builtins: list[tuple[Placed, str, n.Call | n.Retry]] = []
        """The module's own calls of built-ins."""
        writes: list[Hashable] = [*module.initial_names]
        modules = module.program.modules.values()
        assigned_members: set[str] = set()
        escaping_members: set[str] = set()
        for other in modules:
            for placed in other.placed:
                summary = summary_of(placed)
                assigned_members |= summary.assigned_members
                escaping_members |= summary.escaping_members
                for name, node in summary.builtins:
                    if other is module:
                        self.builtins.append((placed, name, node))
                    if name in SETTINGS or name == LOAD_STATE:
                        self.setters[name] += 1
                        if other is not module or summary.owners[node] or node in summary.field_defaults:
                            self.volatile.add(name)
                if other is module:
                    writes += summary.writes
                    self.volatile |= summary.volatile
                    self.escaping |= summary.escaping
        if LOAD_STATE in self.volatile:
            self.volatile.update(module.symbols())
        if self.setters[LOAD_STATE] or OPEN in module.initial_names:
            writes += module.symbols()

        imports = [pair for other in modules for pair in other.imports.items() if module.key in pair[1].loads]
        self.is_imported = bool(imports)
        if imports:
            # A module can be passed around as a value, so members are matched by their names alone.
            writes += assigned_members
            self.volatile |= assigned_members
            self.escaping |= escaping_members
        for statement, _ in imports:
            if isinstance(statement, n.FromImport):
                self.escaping.update([one.path[-1].text for one in statement.aliases] or module.symbols())
        self.writes = Counter(writes)
        """How many places give each variable a value."""
