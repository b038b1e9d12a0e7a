"""What is known at one point of a program."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...cancellation import check_cancelled
from ..syntax import nodes as n
from .intent_states import IntentStates, distinct
from .known_values import KnownValues

# Settings that shape a prompt are followed like variables, under these keys.
RETRY_HINT, STICKY_HINT, TYPE_HINTS, PROBE, ENDPOINT = SETTINGS = (
    "retry",
    "ai.set_retry_hint",
    "ai.set_return_type_prompt",
    "ai.probe_model",
    "ai.set_config",
)
# The value that previews assume for this call is kept under this key.
SELECTION = "editor.selection"


class State(NamedTuple):
    intent_states: IntentStates = ()
    """The intents on each path that leads here. It is empty if no path leads here."""
    values: KnownValues = KnownValues()


def joined(states: Iterable[State]) -> State:
    """Returns what is known at a point where several paths meet."""
    reached = [state for state in states if state.intent_states]
    if not reached:
        return State()
    intent_states, values = previous = reached[0]
    for state in reached[1:]:
        check_cancelled()
        if state.values is not previous.values:
            values = values.common_with(state.values)
        if state.intent_states is not previous.intent_states:
            intent_states = distinct((*intent_states, *state.intent_states))
        previous = state
    return State(intent_states, values)


@dataclass
class FlowResult:
    """What the interpreter found in one chunk."""

    sites: dict[n.Node, State] = field(default_factory=dict)
    """The state at each behaviour, call and lambda."""
    handlers: dict[n.Node, n.Clause] = field(default_factory=dict)
    """The nearest handler around each site."""
    reached: dict[n.Intent, bool] = field(default_factory=dict)
    """For each intent on some path: whether it was sent or, for `@-`, removed something."""
    assignments: dict[n.Name, tuple[Hashable, object]] = field(default_factory=dict)
    """For each assigned name: the variable's key, and the value if that is always the same."""
    is_exact: bool = True
    """False if paths were merged, so that `reached` may lack an intent that is sent."""
    forgets_all_values: bool = False
    """Whether the chunk may also change variables that it does not name."""
