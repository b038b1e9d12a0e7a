"""The file that a new pipeline starts as."""

import json

from ...analysis.vibe.syntax.shape import VERSION

_TEMPLATE = """\
version: {version}
name: {name}
about: Summarise the selected text
api:
  input: query_raw # what the editor passes in
  output: dialog # or replace, or clipboard

actions:
  - tag: tag_summary
    run: small # a model's role, or cmd, or value
    val:
      - name: text
        data: query_raw
        mods: trim
    action: |
      Summarise this text in one sentence.

      {{text}}
"""


def template(name: str) -> str:
    is_plain = name[0].isalpha() and name.lower() not in ("true", "false", "null")
    return _TEMPLATE.format(version=VERSION, name=name if is_plain else json.dumps(name))
