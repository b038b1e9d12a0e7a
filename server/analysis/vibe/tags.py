"""The built-in tags."""

from dataclasses import dataclass

from ..effects import PURE, READ, READ_CLIPBOARD, READ_FILE_OR_URL, Effect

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
    Tag("query_raw", PURE, "The query, unchanged.", "def total(prices): …", "selection"),
    Tag(
        "query_prompt",
        PURE,
        "The query; if there is none, the user is asked.",
        "failed logins",
        "typed answer",
    ),
    Tag("query_line", PURE, "The query's first line.", "42", "caret's line number"),
    Tag(
        "query_file_path",
        READ,
        "The first file that the query names, or empty.",
        "/home/me/app/main.py",
        "active file's path",
    ),
    Tag(
        "query_project_path",
        READ,
        "The nearest folder, at or above the path in the query, with `.git` or a build file; or empty.",
        "/home/me/app",
        "project's path",
    ),
    Tag(
        "query_image",
        READ_FILE_OR_URL,
        "The image that the query gives as a URL, a path or base64. Other text is an error.",
        "iVBOR…",
    ),
    Tag(
        "query_clipboard",
        READ_CLIPBOARD,
        "The clipboard's text, else its copied files, else its image.",
        "any copied text",
    ),
    Tag("query_clipboard_text", READ_CLIPBOARD, "The clipboard's text, or empty.", "any copied text"),
    Tag(
        "query_clipboard_path",
        READ_CLIPBOARD,
        "The copied files, else the paths in the copied text, one a line.",
        "/home/me/app/main.py",
    ),
    Tag("query_clipboard_image", READ_CLIPBOARD, "The clipboard's image as base64 PNG, or empty.", "iVBOR…"),
    Tag("system_os", READ, "The operating system.", "linux"),
    Tag("system_arch", READ, "The processor's architecture.", "x86_64"),
    Tag("system_hostname", READ, "This machine's name.", "laptop"),
    Tag("system_user", READ, "`$USER`.", "dev"),
    Tag("system_uid", READ, "The user's id.", "1000"),
    Tag("system_pid", READ, "The id of the process that runs the pipeline.", "5120", is_volatile=True),
    Tag("system_shell", READ, "The name of `$SHELL`.", "zsh"),
    Tag("system_language", READ, "The language of `$LANG`; `en` if it names none.", "de"),
    Tag("system_date", READ, "Today's local date.", "2030-01-31", is_volatile=True),
    Tag("system_time", READ, "The local time.", "18:45:00", is_volatile=True),
    Tag("system_datetime", READ, "The local date and time.", "2030-01-31T18:45:00", is_volatile=True),
    Tag("system_timestamp", READ, "Seconds since 1970.", "1896115500", is_volatile=True),
    Tag("system_cpu_cores", READ, "The number of logical cores.", "8"),
    Tag("system_mem_available", READ, "Available memory in bytes.", "8589934592", is_volatile=True),
    Tag("system_dir_home", READ, "The home folder.", "/home/dev"),
    Tag(
        "system_dir_pwd",
        READ,
        "The working directory. In an editor, the project's root.",
        "/home/me/app",
        is_volatile=True,
    ),
    Tag("system_dir_temp", READ, "The folder for temporary files.", "/tmp"),
    Tag("system_dir_config", READ, "The user's folder for settings.", "/home/dev/.config"),
    Tag("system_dir_data", READ, "The user's folder for application data.", "/home/dev/.local/share"),
    Tag("system_dir_cache", READ, "The user's folder for caches.", "/home/dev/.cache"),
    Tag("system_dir_download", READ, "The user's folder for downloads.", "/home/dev/Downloads"),
    Tag(
        "system_code_langs",
        READ,
        "The extensions of the languages that `ast` reads, one a line.",
        "rs\npy\n…",
    ),
    Tag(
        "system_code_shell",
        READ,
        "The extensions of the script languages that `ast` reads, one a line.",
        "sh\nbat",
    ),
)

TAGS = {tag.name: tag for tag in _TAGS}
QUERY_TAGS = {tag.name: tag for tag in _TAGS if tag.is_query}
