"""Picks the language of a file."""

import re

from .interface import Analysis, AnalysisInputs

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


def analyse(text: str, inputs: AnalysisInputs) -> Analysis | None:
    """None for a file that is none of our business."""
    if inputs.is_program:
        from .ibci.analysis import ProgramAnalysis

        return ProgramAnalysis(text, inputs)
    if is_case(inputs.key) or (inputs.location == "elsewhere" and not _MAY_BE_OURS.search(text)):
        return None
    from .config_file.analysis import ConfigAnalysis
    from .config_file.reader import looks_like_config
    from .vibe.analysis import PipelineAnalysis
    from .vibe.incremental import IncrementalPipeline, incremental_pipeline
    from .vibe.syntax.reader import looks_like_pipeline
    from .yaml.layout import Layout
    from .yaml.parser import parse

    is_edited = inputs.is_edited and inputs.location != "config"
    reading = (
        incremental_pipeline(text, inputs.key) if is_edited else IncrementalPipeline(Layout(parse(text)))
    )
    root = reading.layout.document.root
    if inputs.location == "config" or looks_like_config(root):
        return ConfigAnalysis(reading.whole[0])
    if inputs.location == "actions" or looks_like_pipeline(root):
        return PipelineAnalysis(reading, inputs)
    return None
