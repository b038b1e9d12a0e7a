"""Splits code into logical lines of tokens. An unclosed bracket or prompt ends at the next statement."""

import re
import unicodedata
from dataclasses import dataclass, field

from ...cancellation import check_cancelled
from ...diagnostics import Severity
from ...messages import tr
from ...text import Span
from ..codes import IbciCode
from .prompt_text import BEHAVIOUR_OPENER, Fault, PromptReader, unescaped

KEYWORDS = frozenset(
    [
        "and",
        "as",
        "auto",
        "break",
        "case",
        "class",
        "continue",
        "default",
        "elif",
        "else",
        "except",
        "finally",
        "fn",
        "for",
        "from",
        "func",
        "global",
        "if",
        "import",
        "in",
        "is",
        "lambda",
        "llm",
        "llmend",
        "llmexcept",
        "llmretry",
        "not",
        "or",
        "pass",
        "raise",
        "retry",
        "return",
        "self",
        "snapshot",
        "switch",
        "try",
        "while",
        "True",
        "False",
        "None",
        "Uncertain",
        "__sys__",
        "__user__",
        "__llmretry__",
    ]
)
CLOSERS = {"(": ")", "[": "]", "{": "}"}
OPERAND_ENDS = frozenset(
    ["NAME", "NUMBER", "STRING", "BEHAVIOUR", "True", "False", "None", "Uncertain", "self", ")", "]", "}"]
)
BLANK_LINES = re.compile(r"(?:[ \t]*(?:#[^\n]*)?(?:\n|\Z))*")

_MAY_BE_IN_BRACKETS = frozenset(
    [
        "and",
        "auto",
        "else",
        "fn",
        "if",
        "in",
        "is",
        "lambda",
        "not",
        "or",
        "self",
        "snapshot",
        "True",
        "False",
        "None",
        "Uncertain",
    ]
)
_NEVER_IN_BRACKETS = (KEYWORDS - _MAY_BE_IN_BRACKETS) | {"=", "AUGMENTED", "INTENT"}
CURLY_STRING = re.compile(r"""[“”][^“”"\n]*[“”"]|[‘’][^‘’'\n]*[‘’']""")
_TOKEN = re.compile(
    rf"""[ \t]*(?:\#[^\n]*)?(?:
      (?P<STRING>r?"(?:[^"\\\n]|\\.)*"|r?'(?:[^'\\\n]|\\.)*')
    | (?P<open_string>r?["'][^\n]*)
    | (?P<NAME>\$?[^\W\d]\w*)
    | (?P<NUMBER>[0-9]+(?:\.[0-9]+)?[eE][-+][0-9]+\w*|[0-9]+\.[0-9]\w*|[0-9]\w*)
    | (?P<AUGMENTED>(?:\*\*|//|[-+*/%])=)
    | (?P<symbol>\*\*|//|<<|>>|[=!<>]=|->|[-+*/%&|^~<>=?:,.!()\[\]{{}}])
    | (?P<newline>\n|\Z)
    | (?P<continued>\\[ \t]*\n)
    | (?P<curly_string>{CURLY_STRING.pattern})
    | (?P<other>.))""",
    re.VERBOSE | re.DOTALL,
)
_NUMBER = re.compile(
    r"0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|0|[1-9][0-9]*|(?P<float>[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)"
)
_INDENT = re.compile(r"[ \t]*")
_LOOKALIKES = {
    "。": ".",
    "、": ",",
    "【": "[",
    "】": "]",
    "《": "<",
    "》": ">",
    "“": '"',
    "”": '"',
    "‘": "'",
    "’": "'",
}
_MAX_DIGITS = 4000
_STATEMENT_START = re.compile(
    rf"(?:{'|'.join(sorted(KEYWORDS - _MAY_BE_IN_BRACKETS))})\b"
    r"|@(?![^\W\d_]*~)|[^\n\"'#@]*?[^=!<>\n\"'#@]=(?!=)"
)


@dataclass(slots=True, eq=False)
class Token:
    kind: str
    """A keyword or symbol itself, or a name from the grammar."""
    start: int
    end: int
    value: object = None
    type: str = ""
    """The parser's name for the token's kind."""


@dataclass
class Line:
    indent: int
    start: int
    end: int = 0
    tokens: list[Token] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


def plain_form(character: str) -> str:
    return _LOOKALIKES.get(character) or unicodedata.normalize("NFKC", character)


class LineLexer:
    """Reads one logical line of `text`. Offsets in the result count from `base`."""

    def __init__(self, text: str, base: int, start: int, indent: int) -> None:
        self._text = text
        self._base = base
        self.at = start
        self.line = Line(indent, start - base)
        self._prompts = PromptReader(text, base, self.line.faults)
        self._open: list[Token] = []
        self._way_out: tuple[int, int, int, Token] | None = None
        """Where the line ends if a bracket turns out to be left open."""

    def _fault(
        self, code: IbciCode, start: int, end: int, message: str, severity: Severity = "error"
    ) -> None:
        self.line.faults.append(Fault(code, Span(start - self._base, end - self._base), message, severity))

    def _add(self, kind: str, start: int, value: object = None) -> None:
        token = Token(kind, start - self._base, self.at - self._base, value)
        self.line.tokens.append(token)
        if kind in CLOSERS:
            self._open.append(token)
        elif kind in ")]}" and self._open:
            self._open.pop()

    def read(self) -> Line:
        """Afterwards `at` is the start of the next physical line."""
        tokens = self.line.tokens
        while True:
            check_cancelled()
            found = _TOKEN.match(self._text, self.at)
            assert found and found.lastgroup
            kind, start, self.at = found.lastgroup, found.start(found.lastgroup), found.end()
            if kind == "newline" and not self._goes_on(start):
                break
            if kind not in ("newline", "continued"):
                self._token(kind, start, found[kind])
            if self._way_out and self._open and tokens[-1].kind in _NEVER_IN_BRACKETS:
                break
        if self._way_out and self._open:
            self._leave_bracket_open(*self._way_out)
        if tokens and tokens[0].kind == "llm":
            self._llm_body()
        self.line.end = tokens[-1].end if tokens else self.line.start
        return self.line

    def _goes_on(self, newline: int) -> bool:
        tokens, text = self.line.tokens, self._text
        blank = BLANK_LINES.match(text, self.at)
        following = _INDENT.match(text, blank.end() if blank else self.at)
        assert following
        is_at_end = following.end() == len(text)
        if not self._open:
            self._way_out = None
            return bool(tokens) and tokens[-1].kind in ("and", "or") and not is_at_end
        opens_block = tokens[-1].kind == ":" and self._open[-1].kind != "{"
        is_further_in = (
            len(following[0]) > self.line.indent and tokens[-1].kind not in OPERAND_ENDS and not opens_block
        )
        continues = not is_at_end and (is_further_in or text[following.end()] in ")]}")
        if self._way_out is None and (not continues or _STATEMENT_START.match(text, following.end())):
            self._way_out = (self.at, len(tokens), len(self.line.faults), self._open[-1])
        return not is_at_end and newline < len(text)

    def _leave_bracket_open(self, at: int, token_count: int, fault_count: int, opener: Token) -> None:
        self.at = at
        del self.line.tokens[token_count:], self.line.faults[fault_count:]
        index = self.line.tokens.index(opener)
        is_call = opener.kind == "(" and index > 0 and self.line.tokens[index - 1].kind in OPERAND_ENDS
        code = IbciCode.PAR_004 if is_call and not self._text[at:].strip() else IbciCode.PAR_001
        message = tr(
            "This `{opener}` is not closed. Add `{closer}`.", opener=opener.kind, closer=CLOSERS[opener.kind]
        )
        self.line.faults.append(Fault(code, Span(opener.start, opener.end), message))

    def _llm_body(self) -> None:
        tokens = self.line.tokens
        header = Span(tokens[0].start + self._base, tokens[min(1, len(tokens) - 1)].end + self._base)
        header_end = self.at - 1 if self._text[self.at - 1] == "\n" else self.at
        sections, self.at = self._prompts.llm_body(header, header_end, self.line.indent)
        self._add("LLM_BODY", header_end, sections)
        self.at = min(self.at + 1, len(self._text))

    def _token(self, kind: str, start: int, word: str) -> None:
        if kind == "NAME":
            self._add(word if word in KEYWORDS else "NAME", start, word.removeprefix("$"))
        elif kind in ("symbol", "AUGMENTED"):
            self._add(word if kind == "symbol" else kind, start, word)
        elif kind == "STRING":
            self._add(kind, start, word[2:-1] if word[0] == "r" else unescaped(word[1:-1]))
        elif kind == "NUMBER":
            self._add(kind, start, self._number(start, word))
        elif kind == "open_string":
            quote = word.lstrip("r")[0]
            self._fault(
                IbciCode.LEX_002,
                start,
                self.at,
                tr("This string is not closed on its line. Add {quote}.", quote=quote),
            )
            self._add("STRING", start, word.lstrip("r")[1:])
            self._open.clear()
        elif kind == "curly_string":
            self._full_width(start, word[0], _LOOKALIKES[word[0]])
            self._add("STRING", start, word[1:-1])
        elif word == "@":
            self._prompt(start)
        else:
            self._stray(start, word)

    def _number(self, start: int, word: str) -> int | float:
        found = _NUMBER.fullmatch(word)
        if found and len(word) <= _MAX_DIGITS and not (found["float"] and word.isdigit()):
            return float(word) if found["float"] else int(word, 0)
        advice = (
            tr("Leave out the leading zeros.")
            if word.isdigit() and word[0] == "0"
            else tr("Write it like `12`, `1.5`, `2e3` or `0x1F`.")
        )
        self._fault(
            IbciCode.LEX_004, start, self.at, tr("This is not a valid number. {advice}", advice=advice)
        )
        return 0

    def _prompt(self, start: int) -> None:
        if opener := BEHAVIOUR_OPENER.match(self._text, start):
            behaviour, self.at = self._prompts.behaviour(opener)
            self._add("BEHAVIOUR", start, behaviour)
            if behaviour.end == behaviour.template.end:
                self._open.clear()
        else:
            intent, self.at = self._prompts.intent(start)
            self._add("INTENT", start, intent)

    def _full_width(self, start: int, character: str, plain: str) -> None:
        name = tr("a plain space") if plain == " " else tr("the plain `{plain}`", plain=plain)
        message = tr(
            "`{character}` (U+{code:04X}) is full-width or typographic punctuation. "
            "In code, write {replacement}.",
            character=character,
            code=ord(character),
            replacement=name,
        )
        self._fault(IbciCode.FULL_WIDTH, start, start + 1, message)

    def _stray(self, start: int, character: str) -> None:
        plain = plain_form(character)
        if plain != character and len(plain) == 1 and plain.isascii() and not plain.isalnum():
            self._full_width(start, character, plain)
            if plain in "-+*/%&|^~<>=?:,.!()[]{}":
                self._add(plain, start, plain)
        elif character == "\\":
            self._fault(
                IbciCode.LEX_005, start, self.at, tr("A backslash continues a line only at its very end.")
            )
        elif character == "$":
            message = tr("This `$` has no name after it, and is ignored.")
            self._fault(IbciCode.LEX_001, start, self.at, message, "warning")
        else:
            advice = tr("Write one statement per line.") if character == ";" else tr("Remove it.")
            shown = f"`{character}`" if character.isprintable() else f"U+{ord(character):04X}"
            self._fault(
                IbciCode.LEX_001,
                start,
                self.at,
                tr("{character} has no meaning in code. {advice}", character=shown, advice=advice),
            )
