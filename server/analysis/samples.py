"""Sample input: values that fill the holes of a preview."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from .diagnostics import Diagnostic, FileCode, Report, did_you_mean
from .directives import Directive
from .errors import IntentlyError
from .messages import tr
from .text import Span

QUERY = ""
"""The name of the sample that stands for the query, or for a program's selection."""
MAX_SAMPLE_BYTES = 1_000_000

Skip = Literal["sample", "unneeded"]
"""Why a run skips a step: it has a sample, or only skipped steps read it."""

# In a program, a name may have members and indexes, as in `menu["soup"].price`.
_PARTS = re.compile(r"""(?:(\w(?:"[^"]*"|'[^']*'|[^="'])*?)[ \t]*)?=[ \t]*(.*?)[ \t]*""")


@dataclass(frozen=True)
class Sample:
    text: str
    path: str | None = None
    """The file's path, if the sample is a whole file."""
    is_verbatim: bool = True
    """Whether a run that reads that file gets exactly this text."""


def _no_files(path: str) -> Sample:
    raise IntentlyError(tr("Open the folder that holds it."))


@dataclass(frozen=True)
class SampleSources:
    picked: Mapping[str, Sample] = field(default_factory=dict)
    """The samples that the user chose in the editor. They take priority over those in comments."""
    read: Callable[[str], Sample] = _no_files


@dataclass
class Samples:
    by_name: dict[str, Sample] = field(default_factory=dict)
    problems: list[Diagnostic] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """The paths in the comments, as they are written. The files may not exist."""

    def depends_on(self, key: str) -> bool:
        """A sample that could not be read has no path, so then any file may be the one that it needs."""
        return bool(self.problems) or any(sample.path == key for sample in self.by_name.values())


@dataclass(frozen=True)
class SampleComment:
    name: str
    name_span: Span
    value: str
    value_span: Span
    is_file: bool

    @property
    def link(self) -> tuple[Span, str]:
        return self.value_span, self.value.strip('"')


def sample_comment(directive: Directive) -> SampleComment | None:
    parts = _PARTS.fullmatch(directive.rest) if directive.word in ("sample", "sample-file") else None
    if parts is None:
        return None
    at = directive.rest_start
    return SampleComment(
        QUERY if parts[1] in (None, "query", "query_raw") else parts[1],
        Span(at, at + len(parts[1] or "")),
        parts[2],
        Span(at + parts.start(2), at + parts.end(2)),
        directive.word == "sample-file",
    )


def as_comment(name: str, value: str, is_file: bool) -> str:
    is_bare = value.isprintable() and value == value.strip() and not value.startswith('"')
    # YAML refuses some characters even in a comment, and treats some others as line ends.
    quoted = "".join(
        sign if sign.isprintable() else json.dumps(sign)[1:-1]
        for sign in json.dumps(value, ensure_ascii=False)
    )
    words = filter(None, ["sample-file" if is_file else "sample", name])
    return f"# intently: {' '.join(words)} = {value if is_bare else quoted}"


def after_renaming(picked: Mapping[str, Sample], old: str, new: str) -> dict[str, Sample]:
    """The old names keep their samples too, because the user may cancel or undo the rename."""
    word = re.compile(rf"\b{re.escape(old)}\b")
    return {**picked, **{word.sub(new, name): one for name, one in picked.items() if word.search(name)}}


def _sample_of(comment: SampleComment, sources: SampleSources) -> Sample:
    value = comment.value
    if value.startswith('"'):
        try:
            value = json.loads(value)
            value.encode()
        except ValueError:
            raise IntentlyError(tr("Text that starts with a quote must be one JSON string.")) from None
    return sources.read(value) if comment.is_file else Sample(value)


def samples_of(directives: Iterable[Directive], names: Collection[str], sources: SampleSources) -> Samples:
    """Collects a file's samples. Only the query and the names in `names` may have one."""
    samples, report = Samples(), Report()
    for directive in directives:
        comment = sample_comment(directive)
        if comment is None and not (directive.word in ("ignore", "ignore-file") and directive.rest.strip()):
            message = tr("Write `ignore CODE`, `ignore-file CODE`, `sample = TEXT` or `sample-file = PATH`.")
            report.add(FileCode.BAD_COMMENT, directive.span, message)
        elif comment and comment.name != QUERY and comment.name not in names:
            advice = did_you_mean(comment.name, names, tr("For the query, leave the name out."))
            message = tr("Nothing named `{name}` takes a sample.{advice}", name=comment.name, advice=advice)
            report.add(FileCode.BAD_COMMENT, comment.name_span, message, write=advice.word)
        elif comment:
            samples.files += [comment.link[1]] if comment.is_file else []
            try:
                samples.by_name[comment.name] = _sample_of(comment, sources)
            except IntentlyError as error:
                report.add(
                    FileCode.BAD_COMMENT,
                    comment.value_span,
                    tr("This sample is not used. {error}", error=error),
                )
    samples.by_name |= {name: one for name, one in sources.picked.items() if name == QUERY or name in names}
    samples.problems = report.in_order()
    return samples
