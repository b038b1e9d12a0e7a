"""What a pipeline does to the world, in words for the question that asks whether it may."""

from ..syntax.model import Candidate, Pipeline, Step
from ..tags import TAGS

_BY_OPERATOR = {
    "screenshot": "take a screenshot",
    "clipboard_text": "write to the clipboard",
    "clipboard_image": "write to the clipboard",
}


def changes(pipeline: Pipeline) -> list[str]:
    """The commands that it runs and the files that it writes."""
    deeds = []
    for step in pipeline.steps:
        links = [link for candidate in step.candidates if candidate.mods for link in candidate.mods.links]
        deeds += [f"write the file {link.stage.argument}" for link in links if link.stage.name == "file"]
        if step.run == "cmd":
            deeds.append("\n".join([f"run: {step.action.value.rstrip()}", *_sources(pipeline, step)]))
    return deeds


def _sources(pipeline: Pipeline, command: Step) -> list[str]:
    """Where a command's values come from, as `{name}` could be the very program or script that it runs."""
    lines = []
    steps = [command]
    for step in steps:
        for candidate in step.candidates:
            place = "" if step is command else f" in {step.name}"
            mods = f" | {candidate.mods.scalar.value}" if candidate.mods else ""
            lines.append(f"where {{{candidate.name.value}}}{place} is {_data(candidate)}{mods}")
        for name in step.reads:
            read, arg = pipeline.steps_by_name.get(name), pipeline.args_by_name.get(name)
            if read and read.run == "value" and read not in steps:
                steps.append(read)
                lines.append(f"where {name} is {read.action.value!r}")
            elif read and read.is_model:
                lines.append(f"where {name} is a model's reply")
            elif arg and arg.default:
                lines.append(f"where {name} is by default {arg.default!r}")
    return list(dict.fromkeys(lines))


def _data(candidate: Candidate) -> str:
    return candidate.tag or repr(candidate.data.value if candidate.data else "")


def _operators(pipeline: Pipeline) -> list[str]:
    return [name for step in pipeline.steps for chain in step.chains() for name in chain.names]


def certain_deeds(pipeline: Pipeline) -> list[str]:
    """Those that need approval whatever the input is."""
    deeds = [_BY_OPERATOR[name] for name in _operators(pipeline) if name in _BY_OPERATOR]
    deeds += ["read the clipboard" for name in pipeline.reads if name in TAGS and TAGS[name].reads_clipboard]
    return [*changes(pipeline), *dict.fromkeys(deeds)]


def possible_deeds(pipeline: Pipeline) -> list[str]:
    """Those that need approval only for some input. An approval covers them too."""
    operators = set(_operators(pipeline))
    may_download = "fetch" in operators or "query_image" in pipeline.reads
    may_read = operators & {"text", "scan", "ast"} or "query_image" in pipeline.reads
    return [
        *(["download any URL"] if may_download else []),
        *(["read any of your files"] if may_read else []),
    ]
