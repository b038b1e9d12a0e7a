"""What a run of a pipeline involves, in order."""

from urllib.parse import urlsplit

from ...config.model import Config
from ...config.providers import PROVIDERS
from ...costs import cost_of, label_of
from ...prompts import Plan, PlannedStep
from ...text import is_web_address, shorten
from ..syntax.model import Pipeline, Step
from ..tags import TAGS
from ..values import Unknown, items_of
from .candidates import Outcome
from .order import run_order
from .preview import MAX_COSTED_ITEMS, Previewer

_READERS = {"text": "reads", "scan": "scans", "fetch": "fetches", "ast": "outlines"}
_OTHER_DEEDS = {
    "screenshot": "takes a screenshot",
    "clipboard_text": "writes to the clipboard",
    "clipboard_image": "writes to the clipboard",
}
_LISTED = 5


def _host(address: str) -> str:
    """Only the name: the rest of an address may hold a secret."""
    try:
        return urlsplit(address if "//" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""


def _model_hosts(config: Config, role: str) -> list[str]:
    addresses = (
        node.host or (PROVIDERS[node.provider].default_host if node.provider in PROVIDERS else None)
        for node in config.nodes_for(role)
    )
    return list(dict.fromkeys(filter(None, (_host(address) for address in addresses if address))))


def _objects(value: Outcome) -> str:
    items = [value.text] if isinstance(value, Unknown) else items_of(value)
    names = [_host(item) if is_web_address(item) else item for item in items[:_LISTED]]
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return ", ".join(shorten(" ".join(name.split()), 80) for name in names) + more


def _deeds(step: Step, previewer: Previewer) -> list[str]:
    deeds = ["reads the clipboard" for name in step.reads if name in TAGS and TAGS[name].reads_clipboard]
    for candidate in step.candidates:
        for index, link in enumerate(candidate.links):
            name, argument = link.stage.name, link.stage.argument
            if name in _READERS and (name != "ast" or argument in ("", "full")):
                subject = _objects(previewer.value_after(step, candidate, index))
                deeds.append(f"{_READERS[name]} {subject}{' if its guard passes' if candidate.when else ''}")
            elif name == "file":
                deeds.append(f"writes the file {argument}")
            elif name in _OTHER_DEEDS:
                deeds.append(_OTHER_DEEDS[name])
    return list(dict.fromkeys(deeds))


def _planned(step: Step, previewer: Previewer, config: Config) -> PlannedStep:
    previews = previewer.previews(step, MAX_COSTED_ITEMS if step.is_model else 1)
    deeds = _deeds(step, previewer)
    if cost := cost_of(previews):
        hosts, label = ", ".join(_model_hosts(config, step.run)), label_of(cost.parts)
        deeds.append(f"calls {label} at {hosts}" if hosts else f"calls {label}")
    elif step.run == "cmd" and previews[0].messages:
        first = previews[0]
        times = f"{first.items:,}" if (first.items or 0) > 1 else first.repeats
        command = first.messages[0].text.strip()
        deeds.append(f"runs {command} × {times}" if times else f"runs {command}")
    deeds += ["asks first"] if step.ask else []
    deeds += [f"is skipped if {step.off.data.value} passes {step.off.when.scalar.value}"] if step.off else []
    return PlannedStep(step.name, step.run, tuple(deeds))


def plan_of(pipeline: Pipeline, previewer: Previewer, config: Config) -> Plan:
    order = run_order(pipeline)
    last_sure = max((index for index, step in enumerate(order) if not step.off), default=0)
    results = tuple(step.name for step in reversed(order[last_sure:]))
    return Plan(tuple(_planned(step, previewer, config) for step in order), results)
