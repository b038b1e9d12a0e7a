"""The built-in functions, types and classes."""

from ...messages import tr
from ..types import EXCEPTION, Builtin, ClassInfo, ClassOf, Instance, Symbol
from .notation import table

FUNCTIONS = table(
    "",
    """
print(any values...) {pure} :: Prints the values with spaces between them, and a newline.
len(any value) -> int {pure} :: The length of a text or container, or what an object's `len()` gives.
range(int first, [int stop], [int step]) -> list {pure} :: The whole numbers up to, not including, `stop`.
    With one argument, from 0 up to that.
input([str prompt]) -> str {via read} :: Asks the user for a line.
get_self_source() -> str {pure} :: The text of the running program.
""",
)
SEQUENCE_FUNCTIONS = table(
    "",
    """
enumerate(any items, [int start]) -> list {pure} :: A `(number, item)` for each item, counted from `start`
    or 0.
zip(any lists...) -> list {pure} :: A tuple of the first items, one of the second items, and so on. It ends
    with the shortest list.
sorted(any items, [fn key], [bool reverse]) -> list {pure} :: A new list in rising order, or in falling order
    with `reverse=True`. With `key`, it compares what that function gives for each item.
reversed(any items) -> list {pure} :: A new list with the last item first.
sum(any items) -> any {pure} :: The sum of the numbers, or 0 if there are none.
all(any items) -> bool {pure} :: Whether every item counts as true.
min(any first, any others...) -> any {pure} :: The smallest item of one list, or the smallest argument.
max(any first, any others...) -> any {pure} :: The largest item of one list, or the largest argument.
""",
)
FUNCTIONS |= SEQUENCE_FUNCTIONS

TYPE_DOCS = {
    "int": tr("A whole number of any size. `int / int` rounds down."),
    "float": tr("A 64-bit floating-point number. An `int` needs a cast to become one."),
    "bool": tr("`True` or `False`."),
    "str": tr("Text."),
    "list": tr("A list, as in `list[int]`. It is shared by reference."),
    "dict": tr("A map that keeps insertion order, as in `dict[str, int]`."),
    "tuple": tr("A fixed sequence, as in `tuple[int, str]`."),
    "Optional": tr("`Optional[T]` holds a `T` or `None`."),
    "any": tr("Any value. It needs a cast to go into a variable of a built-in type."),
    "void": tr("The result of a function that returns nothing."),
    "callable": tr("Anything that can be called."),
}

_SCALAR = """
to_bool() -> bool :: Whether it counts as true.
cast_to(any type) -> any :: The same as a cast to that type.
"""
_CONTAINER = """
len() -> int :: The number of items.
cast_to(any type) -> any :: The same as a cast to that type.
"""
_METHODS = {
    "str": """
len() -> int :: The number of characters.
upper() -> str :: In upper case.
lower() -> str :: In lower case.
strip() -> str :: Without white space at its ends.
to_upper() -> str :: The same as `upper`.
to_lower() -> str :: The same as `lower`.
trim() -> str :: The same as `strip`.
split([str separator]) -> list :: The parts between the separators, or between runs of white space.
replace(str old, str new) -> str :: With every `old` replaced.
startswith(str prefix) -> bool :: Whether it starts so.
endswith(str suffix) -> bool :: Whether it ends so.
contains(str part) -> bool :: Whether the part occurs in it.
find(str part) -> int :: The index of the first occurrence, or -1.
find_last(str part) -> int :: The index of the last occurrence, or -1.
is_empty() -> bool :: Whether it is empty or only white space.
join(list items) -> str :: The items, with this text between them.
format(any values...) -> str :: With each `{}` filled by the next value.
to_int() -> int :: The same as the cast `(int)`."""
    + _SCALAR,
    "int": "to_list() -> list :: The numbers from 0 up to, not including, this one." + _SCALAR,
    "float": _SCALAR,
    "bool": _SCALAR,
    "list": """
append(T item) :: Adds an item at the end.
insert(int index, T item) :: Adds an item before the index.
remove(any item) :: Removes the first equal item. It raises if there is none.
pop() -> T :: Removes and gives the last item.
index(any item) -> int :: The index of the first equal item. It raises if there is none.
count(any item) -> int :: How many items are equal to it.
contains(any item) -> bool :: Whether an item is equal to it.
sort() :: Sorts the list in place.
reverse() :: Reverses the list in place.
clear() :: Removes all items."""
    + _CONTAINER,
    "dict": """
get(any key, [any fallback]) -> V :: The key's value, or else the fallback or `None`.
pop(any key, [any fallback]) -> V :: Removes the key and gives its value. Without a fallback, a missing key
    raises.
keys() -> list[K] :: The keys, in order.
values() -> list[V] :: The values, in order.
items() -> list :: A list of `[key, value]` lists.
update(dict other) :: Adds or replaces the other's keys.
remove(any key) :: Removes the key. It raises if that is missing.
contains(any key) -> bool :: Whether it has the key."""
    + _CONTAINER,
    "tuple": _CONTAINER,
    "Optional": """
is_some() -> bool :: Whether it holds a value.
unwrap() -> T :: The value. It raises on `None`.
or_else(T fallback) -> T :: The value, or else the fallback.
""",
    "None": _SCALAR,
}
METHODS = {name: table(name, text, of_methods=True) for name, text in _METHODS.items()}

_LLM_ERROR = Instance("", "LLMError")
_CLASSES: dict[str, tuple[Instance | None, str, str]] = {
    "Exception": (
        None,
        tr("What `raise` usually throws, and what run-time faults arrive as."),
        "str message :: What went wrong.\n__init__([str message]) :: Sets the message.",
    ),
    "LLMError": (EXCEPTION, tr("A model call went wrong."), "str raw_response :: The reply, as it came."),
    "LLMParseError": (
        _LLM_ERROR,
        tr("A reply did not fit its target type."),
        "str type_name :: The target type.",
    ),
    "LLMRetryExhaustedError": (
        _LLM_ERROR,
        tr("Every attempt under a handler failed."),
        "int max_retry :: The number of attempts.",
    ),
    "LLMCallError": (
        _LLM_ERROR,
        tr("The model could not be asked. `llmexcept` does not handle it."),
        "str provider_error :: What the provider said.",
    ),
    "Enum": (None, tr("The base of a class whose fields are its only values."), ""),
    "intent_context": (
        None,
        tr("A stack of intents, detached from the live one."),
        """
push(str text, [str tag]) :: Pushes an intent on this object's stack.
pop() -> any :: Removes the newest intent and gives its text, or `None`.
clear() :: Empties this object's stack.
fork() -> intent_context :: A copy.
resolve() -> any :: The texts on the stack, oldest first.
merge(intent_context other) :: **Replaces** the contents by the other's.
combine(intent_context other) :: Appends the other's intents.
!get_current() -> intent_context :: A copy of the live context.
use(intent_context context) :: Makes a copy of it the live context of this function. Global intents stay.
clear_inherited() :: Empties the live stack.
__to_prompt__() -> str :: A heading and numbered lines, or empty text.
""",
    ),
}
CLASSES = {
    Instance("", name): ClassInfo(
        Instance("", name), parent, tuple(table(name, members, of_methods=True).values()) if members else ()
    )
    for name, (parent, _, members) in _CLASSES.items()
}

BUILTINS = {
    **FUNCTIONS,
    **{name: Symbol(name, "class", ClassOf(Builtin(name)), doc) for name, doc in TYPE_DOCS.items()},
    **{
        name: Symbol(name, "class", ClassOf(Instance("", name)), doc)
        for name, (_, doc, _) in _CLASSES.items()
    },
}
RESERVED_NAMES = BUILTINS.keys() - SEQUENCE_FUNCTIONS.keys() - {"input"}
"""A module cannot declare or assign these. Its own names hide the other built-ins."""

PROTOCOLS = table(
    "protocol",
    """
__to_prompt__() -> str :: How the object reads in a prompt, in `print` and under `(str)`.
__outputhint_prompt__() -> str :: Tells the model how to write a value of this class. It is called on the
    class.
__from_prompt__(str raw) -> any :: Parses a reply. It is called on the class, and returns `(True, value)`,
    `(False, hint)` or just the value.
__iter__() -> list :: The items for a `for` loop.
__snapshot__() -> any :: The state to roll back to before a retry.
__restore__(any state) :: Rolls back to what `__snapshot__` gave.
__getitem__(any index) -> any :: `object[index]`.
__setitem__(any index, any value) :: `object[index] = value`.
__contains__(any item) -> bool :: `item in object`.
__neg__() -> any :: `-object`.
__invert__() -> any :: `~object`.
__not__() -> any :: `not object`.
""",
    of_methods=True,
)
OPERATOR_METHODS = {
    "+": "__add__",
    "-": "__sub__",
    "*": "__mul__",
    "/": "__truediv__",
    "//": "__floordiv__",
    "%": "__mod__",
    "**": "__pow__",
    "&": "__and__",
    "|": "__or__",
    "^": "__xor__",
    "<<": "__lshift__",
    ">>": "__rshift__",
    "==": "__eq__",
    "!=": "__ne__",
    "<": "__lt__",
    "<=": "__le__",
    ">": "__gt__",
    ">=": "__ge__",
}
UNARY_METHODS = {"-": "__neg__", "~": "__invert__", "not": "__not__"}
PROTOCOLS |= table(
    "protocol",
    "\n".join(
        f"{name}(any other) -> any :: `object {symbol} other`." for symbol, name in OPERATOR_METHODS.items()
    ),
    of_methods=True,
)
