"""Every operator, declared once for checking, completion, hover, running and the reference."""

from .declaration import Operator
from .effects import EFFECT_OPERATORS
from .inspect import INSPECT_OPERATORS
from .lists import LIST_OPERATORS
from .records import RECORD_OPERATORS
from .texts import TEXT_OPERATORS

OPERATORS: dict[str, Operator] = {
    operator.name: operator
    for operator in (
        *INSPECT_OPERATORS,
        *LIST_OPERATORS,
        *TEXT_OPERATORS,
        *RECORD_OPERATORS,
        *EFFECT_OPERATORS,
    )
}

OLD_OPERATORS = {
    "load": "fetch",
    "empty": "is:empty",
    "is_file": "resolve:file",
    "is_dir": "resolve:dir",
    "clipboard": "clipboard_text",
}
