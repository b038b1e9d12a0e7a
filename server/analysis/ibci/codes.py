from ..diagnostics import Code
from ..messages import tr


class IbciCode(Code):
    """The numbered codes are the language's own."""

    LEX_001 = "error", tr("A character has no meaning in code. A `$` with no name is only a warning.")
    LEX_002 = "error", tr("A string is not closed.")
    LEX_003 = "error", tr("A subscript in an interpolation is malformed or not closed.")
    LEX_004 = "error", tr("A number is malformed.")
    LEX_005 = "error", tr("A backslash is misplaced, or indentation does not match any block.")
    LEX_006 = "error", tr("A behaviour is not closed.")
    PAR_001 = "error", tr("Something is missing from a statement, or a clause has no statement to belong to.")
    PAR_002 = "error", tr("An expression is expected, or a line is not allowed where it is.")
    PAR_003 = "error", tr("The old form `TYPE fn name = …` is used.")
    PAR_004 = "error", tr("The file ends inside an argument list.")
    SEM_001 = "error", tr("A name, member, type or base class is not known.")
    SEM_002 = "error", tr("A name is declared twice, or an override has another number of parameters.")
    SEM_003 = "error", tr("A value's type does not fit where it is used.")
    SEM_004 = "error", tr("`global` is used at module level.")
    SEM_005 = "error", tr("A call through `fn[…]` has the wrong number of arguments.")
    SEM_009 = "warning", tr("An import clashes with another name.")
    SEM_025 = "warning", tr("A path through a function ends without `return`.")
    SEM_026 = "error", tr("A function without `->` returns values of different types.")
    SEM_050 = "error", tr("A handler follows a statement that calls no model.")
    SEM_051 = "error", tr("A handler is the first statement of its block.")
    SEM_052 = "error", tr("A handler assigns a variable that is declared outside it.")
    SEM_060 = "error", tr("A one-shot intent is last in its block, or another follows it.")
    SEM_081 = "warning", tr("An argument's type does not fit its parameter.")
    DEP_001 = "error", tr("A module is not found.")
    DEP_002 = "error", tr("A module's file cannot be read.")
    DEP_003 = "error", tr("An import follows another statement.")
    DEP_004 = "error", tr("Imports are nested too deeply.")
    DEP_005 = "error", tr("An imported module has errors.")
    DEP_006 = "error", tr("An import leads outside the project's root.")

    FULL_WIDTH = "error", tr("Full-width punctuation is used in code.")
    LATER_DIALECT = (
        "error",
        tr("A construct of the later dialect is used. It is a warning if a run only ignores it."),
    )
    ARGUMENT_COUNT = "warning", tr("A call has too few or too many arguments.")
    UNUSED_INTENT = "warning", tr("An intent cannot reach any model call.")
    NOTHING_TO_REMOVE = "warning", tr("`@-` has nothing to remove.")
    NO_PARSER = "warning", tr("No reply can fill the type of a model call, so the call fails.")
    BAD_PROTOCOL = "warning", tr("A protocol method has the wrong parameters or result, or is misspelt.")
    UNUSED_PARAMETER = "warning", tr("An llm function's prompt never uses a parameter.")
    KEY_IN_SOURCE = "warning", tr("An API key is written in the source.")
    NOTHING_TO_LEAVE = (
        "warning",
        tr("`break`, `continue` or `return` is outside a loop or function, so it fails when it runs."),
    )
    NEVER_RUNS = "warning", tr("A statement in a class body is neither a field nor a method.")
    BAD_MOCK = "warning", tr("A `MOCK:` directive is not known, so the prompt is only echoed.")
    BAD_PATTERN = "warning", tr("A pattern for `re` does not compile, so the call fails.")
    UNKNOWN_PIPELINE = "warning", tr("`pipeline.run` names a pipeline that is not found.")

    @property
    def id(self) -> str:
        return self.name if self.name[-1].isdigit() else super().id
