"""Writes a report in the JUnit format, which CI systems read."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from ..analysis.messages import tr
from ..exec.system.files import write_file
from ..exec.system.paths import exists, is_folder
from . import streams
from .commands import BadValue

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_TAGS = {"failed": "failure", "error": "error", "passed": "system-out"}


class Test(NamedTuple):
    name: str
    status: Literal["passed", "failed", "error"]
    details: str
    attributes: Mapping[str, str] = {}


def junit_path(text: str) -> Path:
    """Refuses a path while the options are read, so that no run is paid for and then cannot be reported."""
    path = Path(text)
    nearest = next(filter(exists, (path, *path.absolute().parents)), path)
    if is_folder(path):
        raise BadValue(tr("{path} is a folder. Name a file, such as report.xml", path=path))
    if nearest != path and not is_folder(nearest):
        raise BadValue(tr("{nearest} is not a folder. Choose another path", nearest=nearest))
    if not os.access(nearest, os.W_OK):
        raise BadValue(tr("you may not write to {nearest}. Choose another path", nearest=nearest))
    return path


def write_junit(path: Path, suites: Mapping[str, Sequence[Test]]) -> None:
    report = ElementTree.Element("testsuites")
    for title, tests in suites.items():
        counts = Counter(test.status for test in tests)
        totals = {"tests": len(tests), "failures": counts["failed"], "errors": counts["error"]}
        suite = ElementTree.SubElement(
            report, "testsuite", {"name": title} | {name: str(count) for name, count in totals.items()}
        )
        for test in tests:
            attributes = {"classname": title, "name": streams.without_keys(test.name), **test.attributes}
            element = ElementTree.SubElement(suite, "testcase", attributes)
            if details := streams.without_keys(test.details):
                summary = {} if test.status == "passed" else {"message": details.partition("\n")[0]}
                ElementTree.SubElement(element, _TAGS[test.status], summary).text = details
    ElementTree.indent(report)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, _NOT_XML.sub("\ufffd", ElementTree.tostring(report, "unicode")) + "\n")
