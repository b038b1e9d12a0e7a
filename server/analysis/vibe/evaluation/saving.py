"""Finds the paths that a step with `save` writes, and the faults that their text shows."""

import posixpath

from ...messages import tr
from ...text import quoted
from ..syntax.template import Template
from ..values import StepError, Unknown
from .assembly import Items

_LONGEST_NAME = 255


def fixed_folder(template: Template) -> str:
    """Returns the folder that the template names before its first placeholder."""
    first = template.parts[0] if template.parts else ""
    return _normal(posixpath.dirname(first.replace("\\", "/")) if isinstance(first, str) else "")


def _normal(path: str) -> str:
    # A backslash is a separator on Windows, and a pipeline must be judged alike on every system.
    return posixpath.normpath(path.replace("\\", "/"))


def name_fault(path: str) -> str | None:
    """Says why the text cannot be the path of a file."""
    names = path.replace("\\", "/").split("/")
    if any(character < " " for character in path):
        return tr("has a line end or another control character. Use `trim`, or another value")
    if names[-1] in ("", ".", ".."):
        return tr("has no file name. Check that the name is there, and that no value is empty")
    if any(len(name.encode(errors="replace")) > _LONGEST_NAME for name in names):
        return tr(
            "has a name of more than {limit} bytes. Use a shorter value, such as an id",
            limit=_LONGEST_NAME,
        )
    return None


def leaves(folder: str) -> str:
    if folder == ".":
        return tr("leaves the working folder. Use values that are relative paths, without `..` or links")
    return tr(
        "leaves the folder {folder}. Use values that are relative paths, without `..` or links",
        folder=quoted(folder, 200),
    )


def bad_path(path: str, index: int, fault: str) -> StepError:
    return StepError(
        tr(
            "The `save` path {path} of item {number:,} {fault}.",
            path=quoted(path, 200),
            number=index + 1,
            fault=fault,
        )
    )


def check_distinct(places: dict[int, str], paths: dict[int, str]) -> None:
    """`places` has each path in a normal form, with `/` as the separator."""
    owners: dict[str, int] = {}
    for index, place in places.items():
        if (other := owners.setdefault(place, index)) != index:
            fault = tr(
                "is also that of item {other:,}. Put a value into `save` that differs for each item",
                other=other + 1,
            )
            raise bad_path(paths[index], index, fault)
    for index, place in places.items():
        while place := place.rpartition("/")[0]:
            if place in owners:
                fault = tr(
                    "needs a folder where item {other:,} saves a file. Add an extension",
                    other=owners[place] + 1,
                )
                raise bad_path(paths[index], index, fault)


def _is_inside(place: str, folder: str) -> bool:
    if folder == ".":
        rest = place
    elif place.startswith(start := folder.rstrip("/") + "/"):
        rest = place.removeprefix(start)
    else:
        return False
    return not rest.startswith(("/", "../"))


def save_paths(template: Template, items: Items) -> dict[int, str]:
    """Returns the path of each item, by its index. A preview leaves out the paths that it cannot know."""
    filled = ((index, items.filled(template, index)) for index in range(items.count))
    paths = {index: path for index, path in filled if not isinstance(path, Unknown)}
    places = {index: _normal(path) for index, path in paths.items()}
    folder = fixed_folder(template)
    for index, path in paths.items():
        if fault := name_fault(path) or (None if _is_inside(places[index], folder) else leaves(folder)):
            raise bad_path(path, index, fault)
    check_distinct(places, paths)
    return paths
