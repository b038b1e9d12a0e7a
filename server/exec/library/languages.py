"""Loads a source file as something to run, whatever its language."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...analysis.config.model import Config
from ...analysis.interface import Analysis, AnalysisInputs, Location
from ...analysis.languages import is_program
from ...analysis.lazy import cached_property
from ...analysis.samples import SampleSources
from ...analysis.text import Span
from ...analysis.vibe.syntax.shape import VERSION
from ..system.config_file import config_or_problem
from ..system.settings import STARTERS
from ..workflow import Setup, Workflow

PIPELINE_VERSION = VERSION


@dataclass(frozen=True)
class Loaded:
    """A workflow's name and description. Its checks and its runtime are loaded only when they are used."""

    name: str
    name_span: Span
    about: str
    analysis: Analysis
    make_workflow: Callable[[], Workflow]

    @cached_property
    def workflow(self) -> Workflow:
        """It may run only if the analysis has no errors."""
        return self.make_workflow()


def _pipeline(path: Path, text: str) -> Loaded:
    from ...analysis.vibe.analysis import PipelineAnalysis
    from ...analysis.vibe.incremental import parse_pipeline, remember_pipeline
    from .starter_texts import as_message, with_descriptions

    is_starter = path.parent == STARTERS
    parsed = parse_pipeline(text, str(path))
    remember_pipeline(str(path), parsed)

    def make_workflow() -> Workflow:
        from ..vibe.workflow import PipelineWorkflow

        pipeline = parsed.whole[1]
        return PipelineWorkflow(with_descriptions(pipeline) if is_starter else pipeline)

    name, analysis = parsed.pipeline.name, PipelineAnalysis(parsed, AnalysisInputs())
    span = parsed.layout.outward(name.span_of())
    about = as_message(parsed.pipeline.about) if is_starter else parsed.pipeline.about
    return Loaded(name.value, span, about, analysis, make_workflow)


def load(path: Path, text: str, setup: Setup) -> Loaded:
    if not is_program(path.name):
        return _pipeline(path, text)
    from ..ibci.workflow import ProgramWorkflow

    workflow = ProgramWorkflow(path, text, setup)
    return Loaded(path.stem, Span(0, 0), workflow.analysis.about, workflow.analysis, lambda: workflow)


def analysis_inputs(
    location: Location,
    path: Path | None,
    setup: Setup,
    name: str = "",
    samples: SampleSources | None = None,
    config_and_problem: tuple[Config, str | None] | None = None,
) -> AnalysisInputs:
    """`name` picks the language where the path cannot, and tells apart documents that have no path."""
    config, problem = config_and_problem or config_or_problem()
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
