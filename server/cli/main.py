"""The `intently` command. Each subcommand imports only what it uses."""

import gc
import sys
from collections.abc import Callable
from importlib import import_module

from .. import __version__
from ..analysis.errors import Declined, IntentlyError, UsageError
from ..analysis.messages import tr
from ..exec.system.language import use_language
from . import streams
from .commands import COMMANDS, YIELDING
from .output import Output

INTERRUPTED = 130


def _is_a_workflow(command: str, words: list[str], output: Output) -> bool:
    option = YIELDING.get(command)
    if option is None or option in (word.partition("=")[0] for word in words):
        return False
    from .library import library_here

    library = library_here()
    if not (library.group_named(command) or any(entry.name == command for entry in library.unshadowed)):
        return False
    output.note(
        tr(
            "`{command}` names a workflow here. For the command of that name, add `{option}`.",
            command=command,
            option=option,
        )
    )
    return True


def _dispatch(words: list[str], output: Output) -> int:
    first = words[0] if words else "--help"
    if first in ("-V", "--version"):
        streams.write_exactly(f"intently {__version__}")
        return 0
    if first in ("-h", "--help") or words == ["help"]:
        module, rest = "listing", []
    elif first in COMMANDS and not _is_a_workflow(first, words[1:], output):
        module, rest = first, words[1:]
    elif first == "--complete":
        module, rest = "completion", words
    else:
        module, rest = "run", words
    command: Callable[[list[str], Output], int] = import_module(f".{module}", __package__).main
    return command(rest, output)


def main() -> int:
    # Most objects come from imports and never die, so the default searches for garbage far too often.
    gc.set_threshold(50_000, 20, 20)
    # httpx would load its own command line, with click and rich, which takes a fifth of a short run.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    streams.prepare()
    use_language()
    output = Output()
    try:
        status = _dispatch(sys.argv[1:], output)
        gc.freeze()  # Spares the exit one last search.
    except Declined as reason:
        output.note(str(reason))
        return 0
    except IntentlyError as error:
        output.error(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        output.note(tr("Stopped."))
        return INTERRUPTED
    except MemoryError:
        output.error(tr("Memory ran out. Use a smaller input."))
        return 1
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again when it flushes at exit.
        streams.discard_stdout()
        return 0
    except OSError as error:
        output.error(f"{error.strerror}{f': {error.filename}' if error.filename else ''}.")
        return 1
    finally:
        output.close()
    return status
