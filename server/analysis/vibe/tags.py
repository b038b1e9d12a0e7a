"""The built-in tags."""

from dataclasses import dataclass

from ..effects import PURE, READ, READ_CLIPBOARD, READ_FILE_OR_URL, Effect
from ..messages import tr

CODE_EXTENSIONS = ("rs", "py", "ts", "js", "java", "go", "cs", "kt", "swift", "dart", "ets")
SHELL_EXTENSIONS = ("sh", "bat")
RESERVED_PREFIXES = ("query_", "system_")


@dataclass(frozen=True)
class Tag:
    name: str
    effect: Effect
    doc: str
    example: str
    from_editor: str = ""
    """What an editor supplies when `api` names the tag. It is empty if the editor supplies nothing."""
    is_volatile: bool = False
    """A later run may find another value."""

    @property
    def is_query(self) -> bool:
        return self.name.startswith("query_")

    @property
    def reads_clipboard(self) -> bool:
        return self.effect is READ_CLIPBOARD


_TAGS = (
    Tag("query_raw", PURE, tr("The query, unchanged."), "def total(prices): …", tr("selection")),
    Tag(
        "query_prompt",
        PURE,
        tr("The query; if there is none, the user is asked."),
        "failed logins",
        tr("typed answer"),
    ),
    Tag("query_line", PURE, tr("The query's first line."), "42", tr("caret's line number")),
    Tag(
        "query_file_path",
        READ,
        tr("The first file that the query names, or empty."),
        "/home/me/app/main.py",
        tr("active file's path"),
    ),
    Tag(
        "query_project_path",
        READ,
        tr("The nearest folder, at or above the path in the query, with `.git` or a build file; or empty."),
        "/home/me/app",
        tr("project's path"),
    ),
    Tag(
        "query_image",
        READ_FILE_OR_URL,
        tr("The image that the query gives as a URL, a path or base64. Other text is an error."),
        "iVBOR…",
    ),
    Tag(
        "query_clipboard",
        READ_CLIPBOARD,
        tr("The clipboard's text, else its copied files, else its image."),
        "any copied text",
    ),
    Tag("query_clipboard_text", READ_CLIPBOARD, tr("The clipboard's text, or empty."), "any copied text"),
    Tag(
        "query_clipboard_path",
        READ_CLIPBOARD,
        tr("The copied files, else the paths in the copied text, one a line."),
        "/home/me/app/main.py",
    ),
    Tag(
        "query_clipboard_image",
        READ_CLIPBOARD,
        tr("The clipboard's image as base64 PNG, or empty."),
        "iVBOR…",
    ),
    Tag("system_os", READ, tr("The operating system."), "linux"),
    Tag("system_arch", READ, tr("The processor's architecture."), "x86_64"),
    Tag("system_hostname", READ, tr("This machine's name."), "laptop"),
    Tag("system_user", READ, "`$USER`.", "dev"),
    Tag("system_uid", READ, tr("The user's id."), "1000"),
    Tag("system_pid", READ, tr("The id of the process that runs the pipeline."), "5120", is_volatile=True),
    Tag("system_shell", READ, tr("The name of `$SHELL`."), "zsh"),
    Tag("system_language", READ, tr("The language of `$LANG`; `en` if it names none."), "de"),
    Tag("system_date", READ, tr("Today's local date."), "2030-01-31", is_volatile=True),
    Tag("system_time", READ, tr("The local time."), "18:45:00", is_volatile=True),
    Tag("system_datetime", READ, tr("The local date and time."), "2030-01-31T18:45:00", is_volatile=True),
    Tag("system_timestamp", READ, tr("Seconds since 1970."), "1896115500", is_volatile=True),
    Tag("system_cpu_cores", READ, tr("The number of logical cores."), "8"),
    Tag("system_mem_available", READ, tr("Available memory in bytes."), "8589934592", is_volatile=True),
    Tag("system_dir_home", READ, tr("The home folder."), "/home/dev"),
    Tag(
        "system_dir_pwd",
        READ,
        tr("The working directory. In an editor, the project's root."),
        "/home/me/app",
        is_volatile=True,
    ),
    Tag("system_dir_temp", READ, tr("The folder for temporary files."), "/tmp"),
    Tag("system_dir_config", READ, tr("The user's folder for settings."), "/home/dev/.config"),
    Tag("system_dir_data", READ, tr("The user's folder for application data."), "/home/dev/.local/share"),
    Tag("system_dir_cache", READ, tr("The user's folder for caches."), "/home/dev/.cache"),
    Tag("system_dir_download", READ, tr("The user's folder for downloads."), "/home/dev/Downloads"),
    Tag(
        "system_code_langs",
        READ,
        tr("The extensions of the languages that `ast` reads, one a line."),
        "rs\npy\n…",
    ),
    Tag(
        "system_code_shell",
        READ,
        tr("The extensions of the script languages that `ast` reads, one a line."),
        "sh\nbat",
    ),
)

TAGS = {tag.name: tag for tag in _TAGS}
QUERY_TAGS = {tag.name: tag for tag in _TAGS if tag.is_query}
