"""What is known at one point of a program."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..syntax import nodes as n
from ..types import INTENT_CONTEXT, Function, is_dynamic
from .intent_states import Worlds, distinct
from .known_values import KnownValues

if TYPE_CHECKING:
    from ..modules.module import Module

# Settings that shape a prompt are followed like variables, under these keys.
RETRY_HINT, STICKY_HINT, TYPE_HINTS, PROBE, ENDPOINT = SETTINGS = (
    "retry",
    "ai.set_retry_hint",
    "ai.set_return_type_prompt",
    "ai.probe_model",
    "ai.set_config",
)


@dataclass(frozen=True)
class State:
    """With no worlds, no path leads here."""

    worlds: Worlds = ()
    values: KnownValues = field(default_factory=KnownValues)


def joined(states: Iterable[State]) -> State:
    reached = [state for state in states if state.worlds]
    if len(reached) < 2:
        return reached[0] if reached else State()
    values = reached[0].values
    for state in reached[1:]:
        values = values.common_with(state.values)
    return State(distinct(world for state in reached for world in state.worlds), values)


@dataclass
class Findings:
    sites: dict[n.Node, State] = field(default_factory=dict)
    """The state at each behaviour, call and lambda."""
    handlers: dict[n.Node, n.Clause] = field(default_factory=dict)
    """The nearest handler around each site."""
    reached: dict[n.Intent, bool] = field(default_factory=dict)
    """For each intent on some path: whether it was sent or, for `@-`, removed something."""
    assigned: dict[Hashable, State] = field(default_factory=dict)
    origins: dict[Hashable, dict[int, object]] = field(default_factory=dict)
    """For each variable, the known values that it is given, by the offset of the assignment."""
    is_exact: bool = True


def takes_context(function: Function, module: "Module") -> str | None:
    """The parameter whose intent context the function starts with, or through `any` may start with."""
    names = [parameter.name for parameter in function.parameters if parameter.type == INTENT_CONTEXT]
    if not names and any("intent_context" in other.text for other in module.program.modules.values()):
        names = [parameter.name for parameter in function.parameters if is_dynamic(parameter.type)]
    return names[-1] if names else None
