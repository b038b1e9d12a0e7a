"""Generates IBC-Inter programs that have no errors and always end.

Each model call has its own mark, such as `site7`, at the start of its user message.
"""

from itertools import count
from textwrap import indent

VARIABLES = """\
str {0}name = "{0}old"
str {0}fixed = "汤 🍜"
int {0}number = 5
list {0}items = [1, "a"]
list {0}kept = [2, None]
dict {0}table = {{"k": [3]}}
any {0}anything = None
llm {0}rate(str mark, any what) -> str:
__sys__
You review ${0}name and ${0}fixed for ${0}kept.
__user__
$mark: score "$what" up to ${0}number in ${0}items.
llmend
"""
OVERRIDE = "nothing else matters"
_WORDS = ["be brief", "be kind", '"in quotes"', "简短", "a  b", "100%"]
_NAMES = ["name", "fixed", "number", "items", "kept", "table", "anything"]


class _Writer:
    """Writes one module. The names of the library start with `lib_`."""

    def __init__(self, random, numbers, prefix):
        self.random, self.numbers, self.prefix = random, numbers, prefix
        self.calls = []
        self.locals = []
        self.changes_elsewhere = []
        self.in_function = self.in_loop = False

    def pick(self, *options):
        return self.random.choice(options)

    def fresh(self, word):
        return f"{word}{next(self.numbers)}"

    def variable(self):
        return self.pick(*(self.prefix + name for name in _NAMES), *self.locals, *self.locals)

    def text(self):
        words = [self.pick(self.pick(*_WORDS), f"${self.variable()}") for _ in range(self.pick(1, 1, 2))]
        return " ".join(words)

    def literal(self):
        return f'"{self.pick("be brief", "new", "newer", self.fresh("text"))}"'

    def behaviour(self):
        return f"@~ {self.fresh('site')}: {self.text()} ${self.variable()} ~"

    def condition(self):
        return self.pick("True", "False", f"{self.prefix}number % 2 == 0", self.behaviour())

    def ask(self):
        return self.pick(
            f"print({self.behaviour()})",
            f"print(({self.pick('int', 'float', 'bool', 'str')}){self.behaviour()})",
            f'{self.prefix}rate("{self.fresh("site")}", {self.pick(self.variable(), self.literal())})',
            f"print({{{self.behaviour()}: {self.behaviour()}, {self.behaviour()}: 1}})",
            f"print(2 < {self.pick(1, 3)} < (int){self.behaviour()}, {self.behaviour()})",
            self.pick(*self.calls) if self.calls else "pass",
            self.pick(*self.calls) if self.calls else "pass",
        )

    def change(self):
        own, value = self.prefix, self.literal()
        local = self.pick(f"{own}name", *self.locals)
        return self.pick(
            f"{local} = {value}",
            f"{local} += {value}",
            f"{own}name, {own}number = {value}, 2",
            f"{own}number += 1",
            f"{own}number = {own}number * 3 / 2",
            f"{own}anything = {self.pick(value, '1', 'True', '1.0', '[1]', 'None', f'{own}items')}",
            f"{own}items = [{value}]",
            f"{own}items.append({value})",
            f"{own}items[0] = {value}",
            f'{own}table["k"].append(1)',
            *self.changes_elsewhere[:4],
        )

    def intent(self):
        argument = self.pick(self.literal(), self.variable())
        return self.pick(
            *[f"{self.pick('@+', '@+#a', '@+#b')} {self.pick(self.text(), 'be brief', 'be kind')}"] * 5,
            *["@-", "@-", "@-#a", "@- be brief", f"@- {self.text()}", 'ai.mask("b")'],
            f"ai.set_global_intent({argument})",
            self.pick(f"ai.remove_global_intent({argument})", "ai.clear_global_intents()"),
            self.pick("intent_context.clear_inherited()", f"ai.set_retry_hint({argument})", "pass", "pass"),
        )

    def jump(self):
        jumps = ["break", "continue"] * self.in_loop + ["return"] * self.in_function
        return f"if {self.condition()}:\n    {self.pick('pass', *jumps, *jumps)}"

    def nested(self, depth, is_loop=False):
        was_in_loop, self.in_loop = self.in_loop, self.in_loop or is_loop
        block = indent(self.block(self.pick(1, 2, 4), depth - 1), "    ")
        self.in_loop = was_in_loop
        return block

    def compound(self, depth):
        match self.pick("if", "else", "switch", "for", "for", "while", "try", "finally", "handler"):
            case "if":
                return f"if {self.condition()}:\n{self.nested(depth)}"
            case "else":
                return f"if {self.condition()}:\n{self.nested(depth)}\nelse:\n{self.nested(depth)}"
            case "switch":
                cases = f"case 5:\n{self.nested(depth)}\ndefault:\n{self.nested(depth)}"
                return f"switch {self.prefix}number:\n{indent(cases, '    ')}"
            case "for":
                return f"for {self.fresh('i')} in range({self.pick(0, 1, 3)}):\n{self.nested(depth, True)}"
            case "while":
                turn = self.fresh("turn")
                return f"int {turn} = 0\nwhile {turn} < 2:\n    {turn} += 1\n{self.nested(depth, True)}"
            case "try":
                fails = f"    print(1 / {self.pick(0, 1)})"
                body = f"{self.nested(depth)}\n{fails}\n{self.nested(depth)}"
                return f"try:\n{body}\nexcept:\n{self.nested(depth)}"
            case "finally":
                return f"try:\n{self.nested(depth)}\nfinally:\n{self.nested(depth)}"
        return f'print((int){self.behaviour()})\nllmexcept:\n    @+ in a handler\n    retry "a digit"'

    def statement(self, depth):
        kinds = [self.ask] * 4 + [self.change] * 2 + [self.intent] * 3 + [self.jump]
        write = self.pick(*kinds, *[lambda: self.compound(depth)] * (2 * depth))
        one_shot = self.pick(*[""] * 8, f"@ {self.text()}\n", f"@! {OVERRIDE}\n")
        return one_shot + write()

    def block(self, length, depth):
        return "\n".join(self.statement(depth) for _ in range(length))

    def function(self, name, parameters, has_closure=False):
        """Returns a function. It changes either the module's variables or its own copies of them."""
        outer, outer_calls, local = (self.locals, self.in_function), self.calls, self.fresh("local")
        self.locals, self.in_function, self.calls = [*self.locals, local, "given"], True, [*self.calls]
        own = self.prefix
        copies = f'str {own}name = "own"\nint {own}number = 1\nlist {own}items = [0]\nany {own}anything = 0'
        lines = [self.pick(f"global {own}name, {own}number, {own}items, {own}anything", copies, copies)]
        lines.append(f"str {local} = {self.pick(self.literal(), 'given')}")
        if has_closure:
            inner = self.fresh("inner")
            lines += [self.function(inner, ""), self.callable()]
            self.calls += [f'{inner}("inner")'] * 2
        lines.append(self.block(self.pick(2, 5), 1))
        (self.locals, self.in_function), self.calls = outer, outer_calls
        return f"func {name}({parameters}str given) -> void:\n" + indent("\n".join(lines), "    ")

    def callable(self):
        name = self.fresh("later")
        text = f"fn {name} = {self.pick('lambda', 'snapshot')}: {self.pick('', '(int)')}{self.behaviour()}"
        self.calls.append(f"{name}()")
        return f"{self.intent()}\n{text}"

    def definition(self):
        name = self.fresh("thing")
        match self.pick("function", "function", "closure", "method", "callable"):
            case "callable":
                return self.callable()
            case "method":
                method = indent(self.function("work", "self, "), "    ")
                self.calls.append(f'{name}().work("argument")')
                return f'class {name}:\n    str label = "x"\n{method}'
            case kind:
                text = self.function(name, "", has_closure=kind == "closure")
        self.calls.append(f'{name}("argument")')
        return text

    def module(self, length):
        parts = [part for _ in range(3) for part in (self.definition(), self.block(length, 2))]
        return VARIABLES.format(self.prefix) + "\n".join([*parts, *self.calls]) + "\n"


_IMPORTS = """\
import lib
import lib as other
from lib import lib_kept as taken
"""
_CHANGES_OF_THE_LIBRARY = [
    'lib.lib_fixed = "changed"',
    'other.lib_fixed += "!"',
    'lib.lib_name, number = "unpacked", 1',
    '[lib][0].lib_fixed = "from a list"',
    "lib.lib_kept.append(7)",
    "other.lib_kept[0] = 8",
    "taken.append(9)",
    "lib.lib_kept = [10]",
]


def generated_program(random):
    """Returns the texts of `main.ibci` and `lib.ibci`."""
    numbers = count()
    library = _Writer(random, numbers, "lib_")
    library_text = library.module(random.choice([1, 2]))
    main = _Writer(random, numbers, "")
    main.calls = [f"lib.{call}" for call in library.calls]
    main.changes_elsewhere = random.sample(_CHANGES_OF_THE_LIBRARY, 1) * 4
    imports = _IMPORTS if "taken" in main.changes_elsewhere[0] else _IMPORTS.rpartition("from")[0]
    return imports + main.module(5), library_text
