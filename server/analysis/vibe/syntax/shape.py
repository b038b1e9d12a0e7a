"""The keys of a pipeline file."""

from ...messages import tr
from ...yaml.shapes import Anything, Field, Flag, FlagOr, ListOf, MapOf, Number, Record, Text, as_list
from ..tags import QUERY_TAGS
from ..values import SEPARATORS
from .schema_shape import SCHEMA

VERSION = "0.0.2"
OLD_VERSION = "0.0.1"

RUNS = {
    "value": tr("Uses no model and no command. The result is the filled-in template."),
    "cmd": tr("Runs the template with `sh`. The result is its standard output, not trimmed."),
    "tiny": tr("Asks the nodes of role `tiny`: the smallest model, for yes-or-no work."),
    "small": tr("Asks the nodes of role `small`: a model of about 3B parameters, for one narrow task."),
    "medium": tr("Asks the nodes of role `medium`."),
    "large": tr("Asks the nodes of role `large`: the strongest model."),
    "vision": tr("Asks the nodes of role `vision`. Base64 images are taken out of the text and attached."),
}
OUTPUTS = {
    "replace": tr("Replaces the selection, or inserts at the caret."),
    "clipboard": tr("Copies the result."),
    "dialog": tr("Shows the result and changes nothing."),
}
ON_ERROR = {
    "skip": tr(
        "Leaves out an item that fails for a reason of its own, such as an unreadable reply or a failing "
        "command. The run still fails if no node answers, or if every item fails."
    ),
    "stop": tr("The first item that fails ends the run."),
}
INPUTS = {
    "string": tr("Any text."),
    "bool": tr("A flag: `--name` gives `true`, `--name=false` gives `false`. It is never mandatory."),
    "number": tr("A number, written back in its shortest form: `4.0` gives `4`."),
    "path": tr("A path, made absolute. A relative one must exist or start with `./`."),
}
_EDITOR_INPUT = Text(
    {
        name: tr("The editor supplies the {from_editor}.", from_editor=tag.from_editor)
        if tag.from_editor
        else tr("The editor supplies nothing. {doc}", doc=tag.doc)
        for name, tag in QUERY_TAGS.items()
    },
    is_open=True,
)

API_ARGS = MapOf(_EDITOR_INPUT)


def _pick(number: int, words: dict[str, str] | list[str]) -> str:
    return f"${{{number}|{','.join(words)}|}}"


_ARG_TEMPLATE = f"name: arg_${{1:name}}\ninput: {_pick(2, INPUTS)}\nhelp: ${{3:What it is for}}"
_CANDIDATE_TEMPLATE = "name: ${1:text}\ndata: ${2:query_raw}"
_READS = "val:\n  - name: ${2:text}\n    data: ${3:query_raw}\n"
_MODEL_STEP = (
    f"tag: tag_${{1:answer}}\nrun: small\n{_READS}action: "
    f"|\n  ${{4:What the model should do.}}\n\n  {{${{2:text}}}}"
)
_COMMAND_STEP = "tag: tag_${1:output}\nrun: cmd\naction: ${2:git status --short}"
_VALUE_STEP = f"tag: tag_${{1:result}}\nrun: value\n{_READS}action: '{{${{2:text}}}}'"

ARG = Record(
    tr("arg"),
    (
        Field(
            "name",
            Text(),
            tr("The arg's tag, and its flag: `--name`. Letters, digits and `_`."),
            "name: arg_tone",
            is_required=True,
        ),
        Field(
            "input",
            Text(INPUTS),
            tr("The kind of value."),
            "input: string",
            is_required=True,
            snippet=f" {_pick(1, INPUTS)}",
        ),
        Field("short", Text(), tr("One ASCII letter for a short flag."), "short: t"),
        Field(
            "help",
            Text(),
            tr("Shown in `--help`, and when an editor asks for the value."),
            "help: The tone to use",
        ),
        Field(
            "default",
            Text(),
            tr(
                "Used when the flag is not given; without it the arg is mandatory. "
                "It may be the name of a system tag or of an earlier arg."
            ),
            "default: '{system_language}'",
        ),
        Field(
            "remember",
            Flag(),
            tr(
                "An editor asks for the value on each run, and offers the last answer, or at first "
                "`default`. A command line neither asks nor uses that answer."
            ),
            "remember: true",
            is_ours=True,
            snippet=" true",
        ),
    ),
    old_keys={"expect": tr("Write `input`.")},
    templates={tr("new arg"): _ARG_TEMPLATE},
)

API = Record(
    tr("`api` block"),
    (
        Field("input", _EDITOR_INPUT, tr("What the editor passes as the query."), "input: query_raw"),
        Field(
            "output",
            Text(OUTPUTS),
            tr("Where the result goes; `replace` if not given."),
            "output: dialog",
            snippet=f" {_pick(1, OUTPUTS)}",
        ),
        Field(
            "args",
            API_ARGS,
            tr("Args that the editor fills in."),
            "args:\n  arg_file: query_file_path",
            snippet="\n  $0",
        ),
    ),
    unknown_keys="error",
)

EACH_ITEM = "items"
_EACH_ITEM_DOC = tr(
    "(intently only) Runs the step once for each item of a list, and stores the outputs as a list. "
    "A text is one item. An empty list runs nothing."
)

EACH = Record(
    tr("`each` block"),
    (
        Field(
            "split",
            Text(SEPARATORS, is_open=True),
            tr("Any text to cut at. `\\n`, `\\t` and `\\s` are expanded; `\\x1F` takes a list's items."),
            "split: '\\n\\n'",
            is_required=True,
        ),
        Field(
            "merge",
            Text(SEPARATORS, is_open=True),
            tr("Any text to put between the outputs. `\\x1F` stores them as a list."),
            "merge: '\\n'",
            is_required=True,
        ),
    ),
)

CANDIDATE = Record(
    tr("candidate"),
    (
        Field(
            "name",
            Text(needs_content=True),
            tr(
                "Fills `{name}` in `action`. Of several candidates with one name, "
                "the first whose `when` passes wins."
            ),
            "name: code",
            is_required=True,
        ),
        Field(
            "data",
            Text(),
            tr("An arg, a step, or a `query_*` or `system_*` tag. Anything else is literal text."),
            "data: query_raw",
        ),
        Field(
            "mods",
            Text(),
            tr("Operators that change the value, joined by `|`."),
            "mods: 'split|trim|uniq|join'",
            snippet=" '$0'",
        ),
        Field(
            "when",
            Text(),
            tr("The candidate is skipped unless this guard passes on `data`, before `mods`."),
            "when: 'is:empty:not'",
            snippet=" '$0'",
        ),
        Field(
            "fail",
            Text(),
            tr("What must **hold** after `mods`. If it does not, the run stops."),
            "fail: 'is:empty:not'",
            snippet=" '$0'",
        ),
        Field(
            "each",
            FlagOr(EACH, {EACH_ITEM: _EACH_ITEM_DOC}),
            tr(
                "Runs the step once for each piece of the value, and merges the outputs in order. "
                "`true` means by line. `items` (intently only) takes a list's items, and gives a list."
            ),
            "each:\n  split: '\\n\\n'\n  merge: '\\n'",
            snippet=" ${1:true}",
        ),
    ),
    templates={tr("new candidate"): _CANDIDATE_TEMPLATE},
)

OFF = Record(
    tr("`off` block"),
    (
        Field(
            "data",
            Text(needs_content=True),
            tr("The arg, step or tag to test."),
            "data: arg_dry_run",
            is_required=True,
        ),
        Field(
            "when",
            Text(needs_content=True),
            tr("The guard that turns the step off."),
            "when: 'equals:true'",
            is_required=True,
            snippet=" '$0'",
        ),
    ),
)

STEP = Record(
    tr("step"),
    (
        Field(
            "tag",
            Text(),
            tr("The name under which other steps read this step's result."),
            "tag: tag_summary",
            is_required=True,
            snippet=" tag_$0",
        ),
        Field(
            "run",
            Text(RUNS, is_open=True),
            tr("What runs the template: nothing, the shell, or a model of some role."),
            "run: small",
            is_required=True,
            snippet=f" {_pick(1, RUNS)}",
        ),
        Field(
            "action",
            Text(needs_content=True),
            tr(
                "The template: the prompt, command or value. `{name}` stands for a candidate. "
                "In a prompt, `{{` and `}}` are literal braces."
            ),
            "action: |\n  Name the language of this text.\n\n  {text}",
            is_required=True,
            snippet=" |\n  $0",
        ),
        Field(
            "val",
            ListOf(CANDIDATE),
            tr("The candidates: the values for the template."),
            "val:\n  - name: text\n    data: query_raw",
            snippet=as_list(_CANDIDATE_TEMPLATE),
        ),
        Field(
            "off",
            OFF,
            tr("Skips the step if the guard passes. Its tag is then empty, and its readers still run."),
            "off:\n  data: arg_dry_run\n  when: 'equals:true'",
            snippet="\n  data: $1\n  when: '${2:is:empty}'",
        ),
        Field(
            "reg",
            Text(),
            tr(
                "A regular expression that each output must match somewhere, or the run stops. "
                "Anchor it with `^` and `$`."
            ),
            "reg: '^(yes|no)$'",
            snippet=" '$0'",
        ),
        Field("ask", Flag(), tr("Shows each item and asks before running it."), "ask: true", snippet=" true"),
        Field(
            "reply",
            Anything(
                tr("`bool`, `int`, `float`, a list of choices or a JSON Schema"),
                {
                    "bool": tr("The step's value is `true` or `false`."),
                    "int": tr("The step's value is a whole number."),
                    "float": tr("The step's value is a number."),
                },
                lambda: SCHEMA,
            ),
            tr(
                "The type of a model's reply. The model is told of it, and a node that can enforce it does "
                "so. The step's value is the bare value, or JSON on one line. `reg` then tests that value."
            ),
            "reply: [bug, feature, question]",
            is_ours=True,
        ),
        Field(
            "attempts",
            Number(minimum=1, maximum=100),
            tr(
                "How often to ask in all, if `reply` or `reg` is not met; 1 if not given. "
                "Each new attempt is shown the last reply and what was wrong with it."
            ),
            "attempts: 3",
            is_ours=True,
        ),
        Field(
            "system",
            Text(),
            tr("A template that replaces the config's system message in this step."),
            "system: You are a careful editor.",
            is_ours=True,
        ),
        Field(
            "temperature",
            Number(False, 0, 2),
            tr("Replaces the node's `temperature` in this step."),
            "temperature: 0",
            is_ours=True,
        ),
        Field(
            "zip",
            Flag(),
            tr(
                "Pairs the values that have `each` item by item, instead of running every combination. "
                "They must have the same length."
            ),
            "zip: true",
            is_ours=True,
            snippet=" true",
        ),
        Field(
            "on_error",
            Text(ON_ERROR),
            tr(
                "What a failed item does to the run; `stop` if not given. With `skip` it is left out, and a "
                "later `zip` drops its partners."
            ),
            "on_error: skip",
            is_ours=True,
            snippet=f" {_pick(1, ON_ERROR)}",
        ),
        Field(
            "save",
            Text(needs_content=True),
            tr(
                "A path template. Each item's output is written there as soon as it is ready, and folders "
                "are made. A path that leaves the template's fixed folder, or that two items share, is an "
                "error before any call."
            ),
            "save: 'out/{name}.md'",
            is_ours=True,
            snippet=" '$0'",
        ),
        Field(
            "about",
            Text(needs_content=True),
            tr("Names the step's work in a run's progress, instead of its tag."),
            "about: Reading the tickets",
            is_ours=True,
        ),
    ),
    old_keys={
        "check": tr("Write `reg`."),
        "confirm": tr("Write `ask`. With this key, the step runs without asking."),
        "expect": tr("Remove it. To loop over a list, give the candidate `each`."),
    },
    templates={
        tr("model step"): _MODEL_STEP,
        tr("command step"): _COMMAND_STEP,
        tr("value step"): _VALUE_STEP,
    },
)

PIPELINE = Record(
    tr("pipeline"),
    (
        Field(
            "version",
            Text({VERSION: tr("The current format.")}, is_open=True),
            tr("The file's format."),
            f"version: {VERSION}",
            is_required=True,
            snippet=f" {VERSION}",
        ),
        Field(
            "name",
            Text(needs_content=True),
            tr("The name that runs it. The file's name does not matter."),
            "name: summarise",
            is_required=True,
        ),
        Field(
            "about",
            Text(),
            tr("A one-line description for lists and `--help`."),
            "about: Summarise the selection",
            is_required=True,
        ),
        Field(
            "notify",
            Flag(),
            tr("Shows a desktop notice when a run in a terminal succeeds."),
            "notify: true",
            snippet=" true",
        ),
        Field(
            "exit_when",
            Text(needs_content=True),
            tr(
                "A guard on the trimmed result. If it passes, the result is printed as usual, and the exit "
                "code is 3."
            ),
            "exit_when: 'is:empty:not'",
            is_ours=True,
            snippet=" '${1:is:empty:not}'",
        ),
        Field(
            "args",
            ListOf(ARG),
            tr("The flags. Each is a tag that steps can read."),
            "args:\n  - name: arg_tone\n    input: string\n    default: friendly",
            snippet=as_list(_ARG_TEMPLATE),
        ),
        Field(
            "api",
            API,
            tr(
                "How an editor runs the pipeline. Without it, "
                "the selection is the query and the result is shown."
            ),
            "api:\n  input: query_raw\n  output: replace",
            snippet=f"\n  input: ${{1:query_raw}}\n  output: {_pick(2, OUTPUTS)}",
        ),
        Field(
            "actions",
            ListOf(STEP),
            tr(
                "The steps. Each runs after those that it reads, and the one that runs last gives the result."
            ),
            "actions:\n  - tag: tag_branch\n    run: cmd\n    action: git branch --show-current",
            snippet=as_list(_MODEL_STEP),
        ),
    ),
    old_keys={
        "check": tr("Write `reg` on the last step."),
        "clipboard": tr("Write `output: clipboard` under `api`."),
    },
    templates={
        tr("new pipeline"): f"version: {VERSION}\nname: ${{5:my-pipeline}}\nabout: ${{6:What it does}}\n\n"
        f"api:\n  input: query_raw\n  output: {_pick(7, OUTPUTS)}\n\nactions:{as_list(_MODEL_STEP)}"
    },
)
