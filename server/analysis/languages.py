"""Picks the language of a file."""

import re

from .interface import Analysis, AnalysisInputs, Location

YAML_SUFFIXES = (".yaml", ".yml")
PROGRAM_SUFFIX = ".ibci"
CASE_SUFFIX = ".case.yaml"
SUFFIXES = (*YAML_SUFFIXES, PROGRAM_SUFFIX)
# Spares most other YAML, such as a large lock file, from being parsed at every keystroke.
_MAY_BE_OURS = re.compile(
    r"""(?:^\ufeff?[ \t]*|[{,]\s*)["']?(?:about|actions|cluster)["']?\s*:|\b0\.0\.[123]\b""", re.M
)


def is_program(name: str) -> bool:
    return name.lower().endswith(PROGRAM_SUFFIX)


def is_case(name: str) -> bool:
    return name.lower().endswith(CASE_SUFFIX)


def may_be_ours(name: str, text: str, location: Location) -> bool:
    """Rules out most unrelated files without parsing them."""
    if is_program(name):
        return True
    return not is_case(name) and (location != "elsewhere" or _MAY_BE_OURS.search(text) is not None)


def analyse(text: str, inputs: AnalysisInputs) -> Analysis | None:
    """Returns None for a file that is in none of our languages."""
    if inputs.is_program:
        from .ibci.analysis import ProgramAnalysis

        return ProgramAnalysis(text, inputs)
    if not may_be_ours(inputs.key, text, inputs.location):
        return None
    from .config_file.analysis import ConfigAnalysis
    from .config_file.reader import looks_like_config
    from .vibe.analysis import PipelineAnalysis
    from .vibe.incremental import parse_pipeline, remember_pipeline
    from .vibe.syntax.reader import looks_like_pipeline

    parsed = parse_pipeline(text, inputs.key, inputs.is_edited)
    root = parsed.layout.document.root
    if inputs.location == "config" or looks_like_config(root):
        return ConfigAnalysis(parsed.whole[0])
    if inputs.location == "actions" or looks_like_pipeline(root):
        if not inputs.is_draft:
            remember_pipeline(inputs.key, parsed)
        return PipelineAnalysis(parsed, inputs)
    return None
