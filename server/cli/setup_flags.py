"""The options that say how a program finds its modules and plugins."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..analysis.errors import UsageError
from ..analysis.messages import tr
from ..analysis.text import quoted
from ..exec.system.paths import is_file, is_folder
from ..exec.workflow import Setup

SETUP_FLAGS = ("--root", "--auto", "--plugin", "--no-sniff", "--core-debug", "--max-inst")


def add_setup_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(tr("for .ibci programs"))
    group.add_argument("--root", metavar="DIR", type=Path, help=tr("the project's root"))
    group.add_argument(
        "--auto", metavar="NAME=VALUE", action="append", default=[], help=tr("define a global str")
    )
    group.add_argument(
        "--plugin",
        metavar="FILE.py",
        type=Path,
        action="append",
        default=[],
        help=tr("offer the file as a module"),
    )
    group.add_argument("--no-sniff", action="store_true", help=tr("load no plugin folders"))
    group.add_argument("--core-debug", metavar="JSON", help=tr("accepted and ignored"))
    group.add_argument("--max-inst", metavar="N", help=tr("accepted and ignored"))


def setup_from(options: Namespace) -> Setup:
    if options.root and not is_folder(options.root):
        raise UsageError(tr("`--root` is not a folder: {root}.", root=options.root))
    for plugin in options.plugin:
        if not is_file(plugin) or plugin.suffix != ".py":
            raise UsageError(tr("`--plugin` is not a Python file: {plugin}.", plugin=plugin))
    variables = {}
    for given in options.auto:
        name, equals, variables[name] = given.partition("=")
        if not (equals and name.isidentifier()):
            raise UsageError(tr("`--auto` takes NAME=VALUE, not {given}.", given=quoted(given)))
    return Setup(
        root=options.root,
        variables=variables,
        plugin_files=options.plugin,
        has_plugin_folders=not options.no_sniff,
    )
