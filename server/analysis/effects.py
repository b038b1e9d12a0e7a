"""The catalogue of effects: all that an operator, a tag or a built-in may do besides computing a value.

Each of them declares one entry, which decides whether the user is asked first and how a trace records it.
"""

from dataclasses import dataclass
from typing import Literal

from .message_parts import refilled
from .messages import tr


@dataclass(frozen=True)
class Effect:
    id: str
    recorded_as: Literal["read", "effect", "command", "model"] | None
    """The kind of its record in a trace. With None it leaves no record, and a replay does it again."""
    asks: Literal["never", "always", "by target"] = "never"
    """When a workflow without approval must ask. With `by target` it asks once it knows the path or URL."""
    permissions: tuple[str, ...] = ()
    """What an approval allows, as the question says it. `permissions_for` fills in `{argument}`."""
    changes_files: bool = False
    policy: Literal["net", "external_access"] | None = None
    """The key of an `ihost` policy that lets a child program do it without asking."""

    def permissions_for(self, argument: str) -> list[str]:
        return [refilled(permission, argument=argument) for permission in self.permissions]


PURE = Effect("pure", None)
"""It only computes, or changes the state of the running program."""
READ = Effect("read", "read")
"""It reads something that needs no approval, such as the clock, typed input or a file in the sandbox."""

READ_FILE = Effect("read_file", "read", "by target", (tr("read any of your files"),))
DOWNLOAD = Effect("download", "read", "by target", (tr("download any URL"),))
READ_FILE_OR_URL = Effect(
    "read_file_or_url", "read", "by target", DOWNLOAD.permissions + READ_FILE.permissions
)
READ_CLIPBOARD = Effect("read_clipboard", "read", "always", (tr("read the clipboard"),))
WRITE_CLIPBOARD = Effect("write_clipboard", "effect", "always", (tr("write to the clipboard"),))
SCREENSHOT = Effect("screenshot", "read", "always", (tr("take a screenshot"),))
WRITE_FILE = Effect(
    "write_file", "effect", "always", (tr("write the file {argument}", argument=""),), changes_files=True
)
SAVE_FILES = Effect(
    "save_files", "effect", "always", (tr("write the files {argument}", argument=""),), changes_files=True
)
RUN_COMMAND = Effect(
    "run_command", "command", "always", (tr("run: {argument}", argument=""),), changes_files=True
)

WRITE_IN_PROJECT = Effect(
    "write_in_project", "effect", "by target", (tr("write files in its project"),), changes_files=True
)
REMOVE_IN_PROJECT = Effect(
    "remove_in_project", "effect", "by target", (tr("remove files in its project"),), changes_files=True
)
LEAVE_PROJECT = Effect(
    "leave_project",
    None,
    "always",
    (tr("read and write files outside its project"),),
    policy="external_access",
)
HTTP_READ = Effect("http_read", "read", "by target", (tr("use the network"),), policy="net")
HTTP_WRITE = Effect("http_write", "effect", "by target", (tr("use the network"),), policy="net")
CALL_MODEL = Effect("call_model", "model")
OWN_ENDPOINT = Effect(
    "own_endpoint", None, "always", (tr("send prompts to an address that it names"),), policy="net"
)
LOAD_PLUGIN = Effect(
    "load_plugin",
    "read",
    "by target",
    (tr("load the Python plugin {argument}, which can do anything that you can", argument=""),),
)
CALL_PLUGIN = Effect("call_plugin", "effect")
"""The user has already approved the plugin when it was loaded."""
DELIVER = Effect("deliver", "effect")
"""It hands a result to the editor or the terminal."""
RUN_WORKFLOW = Effect("run_workflow", None)
"""The other workflow asks for its own effects, and records them."""
RUN_PIPELINE = Effect(
    "run_pipeline", None, permissions=(tr("run any pipeline, including your own, on input that it chooses"),)
)
"""Once the program is approved, the user's own pipelines run their commands without a further question."""

EFFECTS = {effect.id: effect for effect in globals().values() if isinstance(effect, Effect)}


def undeclared(name: str) -> str:
    return tr(
        "`{name}` did not run, because it does not declare its effect. This is a bug in intently.", name=name
    )
