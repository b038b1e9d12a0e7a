"""Lists a pipeline's effects from their declarations, for the question that asks for approval."""

from collections.abc import Callable, Iterator

from ...effects import RUN_COMMAND, SAVE_FILES, Effect
from ...messages import joined, tr
from ..syntax.model import Candidate, Pipeline, Step
from ..tags import TAGS

PathOf = Callable[[str], str | None]
"""Returns the file or folder that a tag names in this run, if it names one."""


def operator_effects(step: Step) -> Iterator[tuple[Effect, str]]:
    """Yields the effect of each of the step's operators, with the operator's argument."""
    for chain in step.chains():
        for link in chain.links:
            if link.call and link.call.operator.effect:
                argument, suffix = link.stage.argument, link.call.operator.suffix
                yield link.call.operator.effect, argument.removesuffix(f":{suffix[0]}" if suffix else "")


def effects_of(pipeline: Pipeline, path_of: PathOf = lambda _: None) -> list[tuple[Effect, str]]:
    found: list[tuple[Effect, str]] = []
    for step in pipeline.steps:
        found += operator_effects(step)
        if step.run == "cmd":
            lines = [step.action.value.rstrip(), *_sources(pipeline, step, path_of)]
            found.append((RUN_COMMAND, joined("\n", lines)))
        if step.save:
            # The values decide the paths, so the question says where they come from.
            sources = _sources(pipeline, step, path_of) if step.save[1].placeholders else []
            found.append((SAVE_FILES, joined("\n", [step.save[0].value, *sources])))
    return found + [(TAGS[name].effect, "") for name in sorted(pipeline.reads) if name in TAGS]


def permissions_of(pipeline: Pipeline, path_of: PathOf) -> list[str]:
    """Lists what an approval allows. What is sure to happen comes first, starting with changes to files."""
    ordered = sorted(
        effects_of(pipeline, path_of), key=lambda use: (use[0].asks != "always", not use[0].changes_files)
    )
    return [permission for effect, argument in ordered for permission in effect.permissions_for(argument)]


def _sources(pipeline: Pipeline, command: Step, path_of: PathOf) -> list[str]:
    """Says where a command's values come from, because `{name}` could be the script that it runs."""
    lines = []
    steps = [command]
    for step in steps:
        for candidate in step.candidates:
            mods = f" | {candidate.mods.scalar.value}" if candidate.mods else ""
            name, value = candidate.name.value, _data(candidate, path_of) + mods
            lines.append(
                tr("where {{{name}}} is {value}", name=name, value=value)
                if step is command
                else tr("where {{{name}}} in {step} is {value}", name=name, step=step.name, value=value)
            )
        for name in step.reads:
            read, arg = pipeline.steps_by_name.get(name), pipeline.args_by_name.get(name)
            if read and read.run == "value" and read not in steps:
                steps.append(read)
                lines.append(tr("where {name} is {action}", name=name, action=repr(read.action.value)))
            elif read and read.is_model:
                lines.append(tr("where {name} is a model's reply", name=name))
            elif arg and arg.default:
                lines.append(tr("where {name} is by default {default}", name=name, default=repr(arg.default)))
    return list(dict.fromkeys(lines))


def _data(candidate: Candidate, path_of: PathOf) -> str:
    if candidate.tag and (path := path_of(candidate.tag)):
        # The approval also covers later runs, in which the tag may name another path.
        return tr("{path} (this run's {tag})", path=path, tag=candidate.tag)
    return candidate.tag or repr(candidate.data.value if candidate.data else "")
