"""Loads a source file as something to run, whatever its language."""

import os
from dataclasses import dataclass
from pathlib import Path

from ...analysis.interface import Analysis, AnalysisInputs, Location
from ...analysis.languages import is_program
from ...analysis.lru_cache import LruCache
from ...analysis.samples import SampleSources
from ...analysis.text import Span
from ...analysis.vibe.syntax.shape import VERSION
from ..system.config_file import config_or_problem
from ..workflow import Setup, Workflow

PIPELINE_VERSION = VERSION


@dataclass(frozen=True)
class Loaded:
    name: str
    name_span: Span
    about: str
    analysis: Analysis
    workflow: Workflow
    """Fit to run only if the analysis has no errors."""


_PIPELINES = LruCache[tuple[str, Loaded]](files=4096)


def _pipeline(text: str) -> Loaded:
    from ...analysis.vibe.analysis import PipelineAnalysis
    from ...analysis.vibe.incremental import IncrementalPipeline
    from ...analysis.yaml.layout import Layout
    from ...analysis.yaml.parser import parse
    from ..vibe.workflow import PipelineWorkflow

    analysis = PipelineAnalysis(IncrementalPipeline(Layout(parse(text))), AnalysisInputs())
    pipeline = analysis.pipeline
    return Loaded(
        pipeline.name.value, pipeline.name.span_of(), pipeline.about, analysis, PipelineWorkflow(pipeline)
    )


def load(path: Path, text: str, setup: Setup) -> Loaded:
    if not is_program(path.name):
        known = _PIPELINES.get(str(path))
        known = known if known and known[0] == text else (text, _pipeline(text))
        _PIPELINES.put(str(path), known)
        return known[1]
    from ..ibci.workflow import ProgramWorkflow

    workflow = ProgramWorkflow(path, text, setup)
    return Loaded(path.stem, Span(0, 0), workflow.analysis.about, workflow.analysis, workflow)


def analysis_inputs(
    location: Location, path: Path | None, setup: Setup, name: str = "", samples: SampleSources | None = None
) -> AnalysisInputs:
    """`name` picks the language where the path cannot, and tells apart documents that have no path."""
    config, problem = config_or_problem()
    samples = samples or SampleSources()
    key = os.path.realpath(path) if path else name
    if not is_program(name or (path.name if path else "")):
        from ..vibe.system_tags import stable_facts

        return AnalysisInputs(location, config, problem, stable_facts(), key, samples=samples)
    from ..ibci.project import project_of

    project = project_of(Path(key), setup) if path else None
    return AnalysisInputs(location, config, problem, {}, key, True, project, setup.variables, samples)


def pipeline_template(name: str) -> str:
    from ..vibe.template import template

    return template(name)
