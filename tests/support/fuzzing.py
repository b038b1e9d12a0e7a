"""What must hold for any text. The tests try these briefly, and `scripts/fuzz.py` at length."""

import re
from contextlib import suppress
from pathlib import Path

from intently.analysis.config.model import Config
from intently.analysis.errors import IntentlyError
from intently.analysis.interface import AnalysisInputs
from intently.analysis.languages import analyse
from intently.analysis.text import Span
from intently.analysis.vibe.evaluation.preview import Knowledge, Previewer
from intently.exec.ibci.compiler.module import compiled
from support.fuzzing_handlers import fuzz_handlers
from support.pipelines import pipeline, step, val

ROOT = Path(__file__).parents[2]
PIPELINES = [path.read_text(encoding="utf-8") for path in sorted((ROOT / "server/starters").glob("*.yaml"))]
PROGRAMS = [path.read_text(encoding="utf-8") for path in sorted((ROOT / "examples").rglob("*.ibci"))]
CHAINS = [
    f"{chain}\0a b,c\n1\n\n文本😋"
    for chain in re.findall(
        r"(?:mods|when|fail): '(.*)'", (ROOT / "docs/operators.md").read_text(encoding="utf-8")
    )
]
CONFIG = "version: 0.0.3\naction: {system: 简短😋}\ncluster:\n  - provider: ollama\n    model: m\n"
IMPORTING = "import helper\r\nint 数 = helper.twice(2)\r\n@ 😋 $数\r\nprint(@~ 😋 $数 ~, 数)\r\n"
EDITED = [
    f"{kind}{number % 3}{number % 2}{text}\0abp \0cdq!😋"
    for kind, texts in (("y", PIPELINES), ("i", [*PROGRAMS, IMPORTING]), ("c", [CONFIG]))
    for number, text in enumerate(texts)
]


def _every_feature_answers(text, analysis):
    features, offset = analysis.features, sum(text.encode(errors="replace")) % (len(text) + 1)
    # No position of an editor's lies inside a CRLF.
    offset += text[:offset].endswith("\r") and text.startswith("\n", offset)
    found = [*analysis.diagnostics, *features.late_diagnostics()]
    fixes = [*(fix for one in found[:5] for fix in features.fixes(one)), *features.improvements(offset)]
    stops = features.stops() or []
    placed = [
        *(
            *found,
            *features.mentions,
            *features.tokens(),
            *features.outline(),
            *features.links(),
            *features.lenses(),
            *stops,
        ),
        *(edit for fix in fixes for edit in fix.edits),
        *filter(None, [analysis.hover(offset)]),
    ]
    for span in [*(one.span for one in placed), *features.folds(), *features.texts()]:
        assert 0 <= span.start <= span.end <= len(text), span
    assert all(item.replaces.touches(offset) for item in analysis.complete(offset))
    features.hints(Span(0, len(text)))
    analysis.signature(offset)
    for stop in stops[:5]:
        stop.preview()


def fuzz_pipeline(text):
    _every_feature_answers(text, analyse(text, AnalysisInputs("actions", key="a.yaml", is_edited=True)))


def fuzz_program(text):
    analysis = analyse(text, AnalysisInputs(key="a.ibci", is_program=True))
    _every_feature_answers(text, analysis)
    if not any(one.severity == "error" for one in analysis.diagnostics):
        with suppress(IntentlyError):
            compiled(analysis.program.entry)


def fuzz_chain(text):
    """A chain, a NUL and its input. It gives a value or a clear error."""
    chain, _, given = text.partition("\0")
    steps = [
        step(f"tag_{key}", "{x}", "value", val("x", "query_raw", **{key: chain})) for key in ("mods", "when")
    ]
    analysis = analyse(pipeline(*steps), AnalysisInputs("actions"))
    previewer = Previewer(analysis.pipeline, Knowledge(Config(), {}, given, is_in_editor=True))
    assert analysis.diagnostics is not None
    for one in analysis.pipeline.steps:
        (preview,) = previewer.previews(one, 1)
        assert preview.messages or preview.notes


TARGETS = {
    "pipeline": (fuzz_pipeline, PIPELINES),
    "program": (fuzz_program, PROGRAMS),
    "chain": (fuzz_chain, CHAINS),
    "handlers": (fuzz_handlers, EDITED),
}
