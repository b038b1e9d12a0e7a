"""Which of the standard modules' functions reach outside the program, and so belong in its journal."""

from collections.abc import Callable, Iterator

from ....analysis.keys import SECRET_ARGUMENTS
from ...traces.secrets import names_a_secret
from .effects import Function, Happenings

_CLOCK = ("now", "now_ms", "utcnow", "localtime", "sleep", "sleep_ms")
# These depend on the machine's time zone.
_LOCAL_TIME = ("datetime_str", "date_str", "format", "parse")
_FILE_READS = (
    "read", "exists", "get_line_count", "get_file_size", "read_lines_range",
    "list_files_recursive", "search_in_files", "find_todos",
)  # fmt: skip
_READS = {
    "time": (*_CLOCK, *_LOCAL_TIME),
    "math": ("random", "randint"),
    "isys": ("entry_path", "entry_dir", "project_root"),
    "file": _FILE_READS,
    "net": ("get", "get_json", "head", "get_status_code"),
}
_EFFECTS = {"file": ("write", "remove"), "net": ("delete", "post", "put", "post_json", "post_form")}
_WITH_A_BODY = ("post", "put", "post_json", "post_form")
_TAKE_SECRETS = (
    *_READS["net"],
    *_EFFECTS["net"],
    "set_default_headers",
    "set_bearer_token",
    "set_basic_auth",
)


def _secrets_in(name: str, arguments: tuple[object, ...]) -> Iterator[str]:
    if (position := SECRET_ARGUMENTS.get(name)) is not None:
        yield from map(str, arguments[position : position + 1])
    for fields in (argument for argument in arguments if isinstance(argument, dict)):
        for key, value in fields.items():
            if isinstance(value, str) and names_a_secret(str(key)):
                yield value.rpartition(" ")[2]


def journal_module(
    module: str, implementation: object, happenings: Happenings, tell: Callable[..., object]
) -> None:
    """In place, as one module may use another."""

    def telling_secrets(name: str, function: Function) -> Function:
        def call(*arguments: object) -> object:
            if secrets := list(_secrets_in(f"{module}.{name}", arguments)):
                tell("secret", *secrets)
            return function(*arguments)

        return call

    for kind, names in (("read", _READS), ("effect", _EFFECTS)):
        for name in names.get(module, ()):
            # Headers are left out: they hold the keys.
            shown = 1 + (name in _WITH_A_BODY) if module == "net" else None
            function = happenings.journalled(kind, f"{module}.{name}", getattr(implementation, name), shown)
            setattr(implementation, name, function)
    for name in {"net": _TAKE_SECRETS, "ai": ("set_config",)}.get(module, ()):
        setattr(implementation, name, telling_secrets(name, getattr(implementation, name)))
