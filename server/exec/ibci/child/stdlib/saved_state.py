"""The file of `ihost.save_state`. It never holds the API key."""

from typing import Any

from .....analysis.messages import tr
from .....analysis.replies.json_text import from_json
from ...faults import Fault
from ..runtime.intents import IntentContext, fixed
from ..runtime.machine import Machine
from ..runtime.objects import PREFIX, Instance, settled
from ..values.json_text import to_json
from ..values.plain_data import SCALAR_TYPES
from .idbg_module import is_data

VERSION = 1
_SETTINGS = {
    "url": str,
    "model": str,
    "timeout": float,
    "sticky_hint": str,
    "type_hints": dict,
    "asks_for_answer": bool,
}


def _encoded(value: object, machine: Machine) -> object:
    """Encodes a value for JSON. A type that JSON lacks becomes an object whose one key names the type."""
    if type(value) in SCALAR_TYPES:
        return value
    if isinstance(value, list | tuple):
        items = [_encoded(item, machine) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    if isinstance(value, dict):
        return {"dict": [_encoded([key, item], machine) for key, item in value.items()]}
    if not isinstance(value, Instance):
        raise Fault(tr("A function or a class inside a variable cannot be saved. Take it out first."))
    path = next(
        (key[1] for key, kind in machine.classes.items() if kind is value.its_class), value.its_class.name
    )
    intents = [[intent.text, intent.tag] for intent in vars(value).get("stack", ())]
    return {
        "object": [path, {name: _encoded(field, machine) for name, field in value.fields().items()}, intents]
    }


def _decoded(value: Any, machine: Machine) -> Any:
    if isinstance(value, list):
        return [_decoded(item, machine) for item in value]
    if not isinstance(value, dict):
        return value
    if "object" not in value:
        return (
            tuple(_decoded(value["tuple"], machine))
            if "tuple" in value
            else dict(_decoded(value["dict"], machine))
        )
    path, fields, intents = value["object"]
    module = machine.place()[0]
    key = min(
        (key for key in machine.classes if key[1] == path),
        key=lambda key: key[0] != module,
        default=(module, path),
    )
    instance = machine.class_at(key).blank()
    vars(instance).update({PREFIX + name: _decoded(field, machine) for name, field in fields.items()})
    if intents:
        instance.stack = tuple(fixed(text, tag) for text, tag in intents)
    return instance


def state_text(machine: Machine) -> str:
    context, settings = machine.live.context, machine.calls.settings
    variables = {
        name.removeprefix(PREFIX): settled(value)
        for name, value in machine.frame().f_globals.items()
        if name.startswith(PREFIX) and is_data(value)
    }
    state = {
        "version": VERSION,
        "variables": {name: _encoded(value, machine) for name, value in variables.items()},
        "intents": [[intent.text, intent.tag] for intent in context.stack],
        "global_intents": [intent.text for intent in context.global_intents],
        "ai": {"attempts": machine.handlers.limit, **{name: getattr(settings, name) for name in _SETTINGS}},
    }
    return to_json(state, indent=2) + "\n"


def restore(machine: Machine, text: str) -> None:
    """Restores a saved state. It reads the whole text first, so a damaged file changes nothing."""
    state: Any = from_json(text)
    if state["version"] != VERSION:
        raise Fault(
            tr(
                "The state has format {found}, and this intently reads {version}. Upgrade intently.",
                found=state["version"],
                version=VERSION,
            )
        )
    variables = {PREFIX + name: _decoded(value, machine) for name, value in state["variables"].items()}
    stack = tuple(fixed(text, tag) for text, tag in state["intents"])
    global_intents = tuple(fixed(text, operator="global") for text in state["global_intents"])
    saved = {name: kind(state["ai"][name]) for name, kind in _SETTINGS.items()}
    attempts, settings = int(state["ai"]["attempts"]), machine.calls.settings
    # The current key belongs to the current URL, so it must not be sent to a different one.
    vars(settings).update(saved, key=settings.key if saved["url"] == settings.url else "")
    machine.handlers.limit = attempts
    machine.frame().f_globals.update(variables)
    machine.live.context = IntentContext(stack, None, global_intents)
