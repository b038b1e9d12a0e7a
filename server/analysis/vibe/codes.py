from ..diagnostics import Code
from ..messages import tr


class VibeCode(Code):
    BAD_NAME = "error", tr("A name has a character that is not allowed, or is reserved.")
    DUPLICATE_NAME = "error", tr("Args and steps share one set of names, and one is used twice.")
    FLAG_CLASH = "error", tr("Two args have the same `short`.")
    UNKNOWN_ARG = "error", tr("`api.args` names an arg that `args` does not declare.")
    UNKNOWN_TAG = (
        "error",
        tr("`off.data` names no arg, step or tag. In an operator's argument it is a warning."),
    )
    UNKNOWN_OPERATOR = "error", tr("A chain names an operator that does not exist.")
    NOT_A_GUARD = "error", tr("A guard, such as `when`, uses an operator that is not an inspect operator.")
    BAD_ARGUMENT = "error", tr("An operator's argument is malformed.")
    BAD_REGEX = "error", tr("A regular expression does not compile.")
    BAD_REPLY = "error", tr("`reply` is not a type, a list of choices or a valid JSON Schema.")
    BAD_SAVE_PATH = "error", tr("`save` cannot name a file, or names the same file for every item.")
    NOT_PORTABLE = (
        "error",
        tr("The original Vibe Action does not have this. Only `check --portable` reports it."),
    )
    UNKNOWN_PLACEHOLDER = (
        "error",
        tr("`{name}` in `action`, `system` or `save` is not a candidate of the step."),
    )
    UNSAFE_PLACEHOLDER = "error", tr("A `{name}` is in a place where the shell could run its value as code.")
    CYCLE = "error", tr("Steps read each other, or a step reads itself.")

    LITERAL_DATA = "warning", tr("`data` or `default` looks like a tag, but is literal text.")
    LITERAL_PLACEHOLDER = "warning", tr("What looks like a `{name}` is not filled, and is sent as text.")
    LITERAL_ESCAPE = "warning", tr("`\\n`, `\\t` or `\\s` is given to an operator that does not expand it.")
    COLLAPSED_BRACES = "warning", tr("`}}` in a prompt, as at the end of nested JSON, is sent as `}`.")
    UNREAD_STEP = "warning", tr("Nothing reads a step, and it is not the one that gives the result.")
    UNUSED_CANDIDATE = "hint", tr("A candidate is not in the template, and has no other purpose.")
    UNREACHABLE_CANDIDATE = "warning", tr("An earlier candidate of the same name always wins.")
    UNUSED_INPUT = "warning", tr("`api.input` is set, but no step reads a query tag.")
    MISSING_INPUT = (
        "warning",
        tr("A step needs the query, but `api` has no `input`, so an editor passes none."),
    )
    BLANK_QUERY = "warning", tr("A blank query stops the run before a default, fallback or `fail` can act.")
    IMAGE_QUERY = "warning", tr("`query_image` is used with text candidates, but it refuses any text.")
    FINAL_NEWLINE = (
        "warning",
        tr("A command's output ends in a newline, which breaks a comparison or a path."),
    )
    GUARD_ON_LIST = "warning", tr("A guard tests a list, and so always passes.")
    CHAINED_GUARD = "warning", tr('An operator tests the result of the one before it: `|` is not "and".')
    UNBRACED_REGEX = "warning", tr("`{2}` in an operator's regular expression loses its braces.")
    IGNORED_ARGUMENT = "warning", tr("An operator ignores its argument, or reads `:not` as text.")
    FILTER_DROPS = "hint", tr("`filter:X` drops the matches; it does not keep them.")
    INVERTED_FAIL = "warning", tr("`fail` states what must hold, but this one seems to state what must not.")
    IDLE_ATTEMPTS = "warning", tr("A step has `attempts`, but no `reply` or `reg` that an answer could fail.")
    EACH_ON_LIST = "warning", tr("`each: true` splits lines, not the items of a list.")
    EACH_PRODUCT = "warning", tr("Two `each` in a step without `zip` give every combination.")
    IDLE_ZIP = "warning", tr("A step has `zip`, but fewer than two values with `each`.")
    IDLE_SKIP = "warning", tr("A step has `on_error: skip`, but no `each`, so it can skip nothing.")
    NEEDS_TEXT = "warning", tr("`split` or `base64` gets a list, and fails if it has several items.")
    FORMAT_WRAPS = "info", tr("`format:json` wraps its result in an array.")
    AST_ON_PATH = "warning", tr("`ast:EXT` parses its input as source code, but gets a path.")
    SHELL_RUNS_VALUE = (
        "warning",
        tr("`eval` or `sh -c` runs a value as a script, and the step does not `ask`."),
    )
