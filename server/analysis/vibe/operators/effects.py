"""Operators that have an effect. They are declared here, and the runtime performs them."""

from ...effects import DOWNLOAD, READ, READ_FILE, SCREENSHOT, WRITE_CLIPBOARD, WRITE_FILE
from ...messages import tr
from ..tags import CODE_EXTENSIONS, SHELL_EXTENSIONS
from .declaration import Example, Operator, OperatorParameter

SOURCE_EXTENSIONS = (*CODE_EXTENSIONS, *SHELL_EXTENSIONS, "md")
_AST_MODES = {
    "brief": tr("The items are paths. Declarations without bodies or imports."),
    "full": tr("The items are paths. Everything, bodies included."),
    **{
        extension: tr("The items are `.{extension}` source text, not paths.", extension=extension)
        for extension in SOURCE_EXTENSIONS
    },
}

EFFECT_OPERATORS = (
    Operator(
        "fetch",
        "read",
        tr(
            "Downloads a URL and gives the file's path. A local file gives its full path; "
            "other text is unchanged."
        ),
        Example("https://example.com/faq", "fetch|text", tr("‹the page's text›")),
        effect=DOWNLOAD,
        plan_text=tr("fetches {input}"),
    ),
    Operator(
        "text",
        "read",
        tr(
            "The content of a file: text as it is, HTML and PDF as plain text, an image as base64. "
            "In an editor, an open file gives its buffer."
        ),
        Example("notes.txt", "text", tr("‹the file's text›")),
        effect=READ_FILE,
        plan_text=tr("reads {input}"),
    ),
    Operator(
        "resolve",
        "read",
        tr("The full path, with `~/` and links resolved, if it exists; else empty text."),
        Example("./src", "resolve:dir", tr("‹the folder's full path›")),
        parameters=(
            OperatorParameter(
                "KIND",
                "choice",
                {"dir": tr("Only a folder."), "file": tr("Only a file.")},
                default="",
                takes_other_words=True,
            ),
        ),
        effect=READ,
    ),
    Operator(
        "scan",
        "read",
        tr(
            "Lists the files below a folder, in a stable order, "
            "without hidden files and what `.gitignore` names."
        ),
        Example("./src", "scan|grep:\\.py$", (tr("‹a path›"), tr("‹another path›"))),
        gives="list",
        effect=READ_FILE,
        plan_text=tr("scans {input}"),
    ),
    Operator(
        "ast",
        "read",
        tr("An outline of each source file as one line of JSON. Files that it cannot read are dropped."),
        Example("./src", "scan|ast|format:json", tr("‹a JSON array of outlines›")),
        parameters=(OperatorParameter("MODE", "choice", _AST_MODES, default="brief"),),
        effect=READ_FILE,
        plan_text=tr("outlines {input}"),
    ),
    Operator(
        "screenshot",
        "read",
        tr("Ignores its input, lets the user pick an area of the screen, and gives the image's path."),
        Example("", "screenshot|text", tr("‹the image as base64›")),
        gives="text",
        effect=SCREENSHOT,
        plan_text=tr("takes a screenshot"),
    ),
    Operator(
        "file",
        "write",
        tr(
            "Writes its input to `PATH` exactly, and passes it on. "
            "It makes no folders and does not expand `~`."
        ),
        Example("done", "file:status.txt", "done"),
        parameters=(OperatorParameter("PATH", "path"),),
        suffix=("append", tr("Adds to the file's end.")),
        effect=WRITE_FILE,
        plan_text=tr("writes the file {argument}"),
    ),
    Operator(
        "clipboard_text",
        "write",
        tr("Copies its input, without a code fence around it, and passes it on."),
        Example("ssh-add -l", "clipboard_text", "ssh-add -l"),
        effect=WRITE_CLIPBOARD,
        plan_text=tr("writes to the clipboard"),
    ),
    Operator(
        "clipboard_image",
        "write",
        tr("Copies a base64 image, and passes it on."),
        Example("logo.png", "text|clipboard_image", tr("‹the image as base64›")),
        effect=WRITE_CLIPBOARD,
        plan_text=tr("writes to the clipboard"),
    ),
)
