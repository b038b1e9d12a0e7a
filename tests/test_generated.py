import json
import re
import runpy
from pathlib import Path

import jsonschema
import pytest
import yaml

from support.marks import analysed

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]


def test_the_reference_and_the_schemas_are_current():
    generated = runpy.run_path(str(ROOT / "scripts" / "generate.py"))["generated"]()
    stale = [path.name for path, text in generated.items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "Run scripts/generate.py."


def test_the_schema_takes_the_starters_and_refuses_a_mistake():
    schema = json.loads((ROOT / "grammars" / "pipeline.schema.json").read_text())
    for path in ROOT.glob("server/starters/*.yaml"):
        jsonschema.validate(yaml.safe_load(path.read_text()), schema)
    with pytest.raises(jsonschema.ValidationError, match="dialogue"):
        jsonschema.validate(
            {"version": "0.0.2", "name": "a", "about": "b", "api": {"output": "dialogue"}}, schema
        )


def test_the_pipelines_in_the_docs_are_valid():
    blocks = [
        block
        for page in PAGES
        for block in re.findall(r"```yaml\n(version: 0.*?)```", page.read_text("utf-8"), re.DOTALL)
    ]
    assert len(blocks) > 1
    assert [analysed(block, "elsewhere").diagnostics for block in blocks] == [[]] * len(blocks)


def test_the_links_in_the_docs_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    ]
    assert [link for page, link in links if not (page.parent / link).exists()] == []
