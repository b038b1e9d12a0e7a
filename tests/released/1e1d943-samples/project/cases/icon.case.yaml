# A recorded run. `intently test` replays it offline, and `intently test --update` records it afresh.
version: 1
file: ../icon.yaml
directory: ..
query: icon.png
records:
- step: the config's system message
  kind: read
  input: the config's system message
  answer: Be brief.
- step: query_image
  kind: read
  input: query_image
  answer: iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAYAAADED76LAAAAEUlEQVR4nGNgoDv4T38rCQMAlXMBAEZQamQAAAAASUVORK5CYII=
- step: tag_out
  kind: model
  model: scripted
  system: Be brief.
  user: Describe
  images:
  - 8d12c87c823ed56b
  answer: DESCRIBE
result: DESCRIBE
