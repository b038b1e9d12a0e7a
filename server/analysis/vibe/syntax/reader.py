"""Builds a pipeline from a YAML tree. It accepts any tree, and the checks report the mistakes."""

from collections.abc import Container

from ...cancellation import check_cancelled
from ...config.model import ROLES
from ...text import Span
from ...yaml.nodes import Mapping, Node, Scalar
from ..operators import OPERATORS
from ..operators.chain import parse_chain
from ..operators.declaration import bind
from ..tags import TAGS
from ..values import UNIT_SEPARATOR, expand_mnemonics
from .model import Api, Arg, Candidate, Chain, ChainLink, Each, Off, Pipeline, Step
from .shape import EACH_ITEM, OLD_VERSION, PIPELINE, VERSION
from .template import parse_template


def looks_like_pipeline(root: Node | None) -> bool:
    """Whether the tree seems to be a pipeline.

    One key is not enough to decide, because other tools' files also have `version`, `name` or `actions`.
    """
    if not isinstance(root, Mapping):
        return False
    step_keys = (step.names & {"tag", "run", "action", "val"} for step in root.mappings("actions"))
    if any(len(keys) > 1 and keys != {"run", "action"} for keys in step_keys):
        return True
    has_only_our_keys = root.names <= {field.name for field in PIPELINE.fields}
    if root.text("version") in (VERSION, OLD_VERSION):
        return "about" in root.names or (has_only_our_keys and bool(root.names & {"actions", "api", "args"}))
    return has_only_our_keys and {"name", "about", "actions"} <= root.names


def read_chain(scalar: Scalar, tags: Container[str]) -> Chain:
    links = []
    for stage in parse_chain(scalar.value):
        operator = OPERATORS.get(stage.name)
        links.append(ChainLink(stage, bind(operator, stage.argument, tags) if operator else None))
    return Chain(scalar, tuple(links))


def _each(node: Mapping) -> Each | None:
    if block := node.mapping("each"):
        return Each(
            expand_mnemonics(block.required("split").value), expand_mnemonics(block.required("merge").value)
        )
    if node.text("each") == EACH_ITEM:
        return Each(UNIT_SEPARATOR, UNIT_SEPARATOR, is_by_item=True)
    return Each("\n", "\n") if node.flag("each") else None


def _candidate(node: Mapping, tags: Container[str]) -> Candidate:
    data = node.optional("data")
    mods, when, fail = (
        read_chain(scalar, tags) if scalar else None
        for scalar in map(node.optional, ("mods", "when", "fail"))
    )
    tag = data.value if data and data.value in tags else None
    return Candidate(node.required("name"), data, tag, mods, when, fail, _each(node), node)


def _step(node: Mapping, tags: Container[str]) -> Step:
    check_cancelled()
    run, action = node.required("run").value, node.required("action")
    candidates = tuple(_candidate(item, tags) for item in node.mappings("val"))
    names = {candidate.name.value for candidate in candidates}
    template = parse_template(action.value, names, run in ROLES)
    system = node.optional("system") if run in ROLES else None
    save = node.optional("save")
    block = node.mapping("off")
    off = Off(block.required("data"), read_chain(block.required("when"), tags)) if block else None
    return Step(
        node.required("tag"),
        run,
        action,
        template,
        candidates,
        off,
        node.optional("reg"),
        node.flag("ask"),
        node,
        (system, parse_template(system.value, names, is_prompt=True)) if system else None,
        (save, parse_template(save.value, names, is_prompt=False)) if save else None,
        " ".join((node.text("about") or "").split()),
    )


def _arg(node: Mapping) -> Arg:
    kind = node.required("input").value
    return Arg(
        node.required("name"), kind, node.optional("short"), node.text("help"), node.text("default"), node
    )


def _api(node: Mapping) -> Api:
    block = node.mapping("args")
    args = tuple(
        (entry.key, entry.value)
        for entry in (block.entries if block else [])
        if isinstance(entry.key, Scalar) and isinstance(entry.value, Scalar)
    )
    return Api(node.optional("input"), node.text("output") or "replace", args)


def read_pipeline(root: Node | None, earlier: Pipeline | None = None) -> Pipeline:
    """Builds the pipeline.

    It reuses a step of `earlier` if the step has the same node and may still use the same names.
    """
    node = root if isinstance(root, Mapping) else Mapping([], Span(0, 0))
    args = tuple(map(_arg, node.mappings("args")))
    step_nodes = node.mappings("actions")
    declared = {arg.name.value for arg in args} | {step.required("tag").value for step in step_nodes}
    tags = frozenset((declared - {""}) | {*TAGS, "query"})
    known = {}
    if earlier and earlier.tags == tags:
        tags, known = earlier.tags, {step.node: step for step in earlier.steps}
    api = node.mapping("api")
    steps = tuple(known.get(step) or _step(step, tags) for step in step_nodes)
    about = node.required("about").value
    exit_when = node.optional("exit_when")
    return Pipeline(
        node.required("name"),
        about,
        node.flag("notify"),
        args,
        _api(api) if api else None,
        steps,
        node,
        tags,
        exit_when=read_chain(exit_when, tags) if exit_when else None,
    )
