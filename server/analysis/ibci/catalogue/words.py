"""What the keywords, intent operators, section markers and mock directives mean."""

from ...messages import tr

KEYWORD_DOCS = {
    "func": tr("Defines a function or method: `func name(int n) -> int:`."),
    "llm": tr("Defines a function whose body is a prompt, up to `llmend`."),
    "llmexcept": (
        tr("Runs when a reply in the statement before it does not parse. That statement is then tried again.")
    ),
    "llmretry": tr('`llmretry "hint"` is short for an `llmexcept` that holds only `retry "hint"`.'),
    "retry": tr("Sets the hint for the next attempt. It does not jump: the rest of the handler still runs."),
    "lambda": tr(
        "A function of one expression. It sees variables and intents as they are when it is called."
    ),
    "snapshot": tr("A function of one expression. It keeps copies of variables and intents as they are now."),
    "auto": tr("Declares a variable with the type of its first value."),
    "fn": tr("Declares a variable that holds a function. `fn[(int) -> str]` fixes the signature."),
    "global": tr("Lets a function assign a module's variable."),
    "switch": tr("Runs the first `case` that equals the subject. There is no fall-through."),
    "Uncertain": tr("A false placeholder that prints as `uncertain`."),
}
INTENT_OPERATORS = {
    "@": tr("An intent for the next statement only."),
    "@!": tr("An intent for the next statement only, which hides all others."),
    "@+": tr("Pushes an intent. It holds until `@-` or the end of the function. `@+#tag` names it."),
    "@-": tr("Removes the newest intent, or the newest with that `#tag` or that text."),
}
SECTION_MARKERS = {
    "__sys__": tr("Starts the system message."),
    "__user__": tr("Starts the user message."),
    "__llmretry__": tr("Starts the hint for a repeated attempt, used if `retry` gives none."),
    "__retry__": tr("The same as `__llmretry__`."),
    "llmend": tr("Ends the llm function."),
}
MOCK_DIRECTIVES = {
    "TRUE": tr("Replies `1`."),
    "FALSE": tr("Replies `0`."),
    "FAIL": tr("Fails to parse, whatever the target."),
    "INT:": tr("Replies with this whole number."),
    "FLOAT:": tr("Replies with this number."),
    "BOOL:": tr("Replies `1` if the word is exactly `TRUE`, else `0`."),
    "STR:": tr("Replies with the next word, or with the text in quotes."),
    "LIST:": tr("Replies with this list, up to the first `]`."),
    "DICT:": tr("Replies with this object, up to the first `}`."),
    "REPAIR": tr("Fails and replies `1` by turns. `REPAIR:INT:5` gives another reply."),
    "SEQ:": tr("`SEQ:[a,b] key` replies with the next item; the last repeats."),
}
