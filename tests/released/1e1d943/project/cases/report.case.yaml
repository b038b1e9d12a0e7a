# A recorded run. `intently test` replays it offline, and `intently test --update` records it afresh.
version: 1
file: ../.vibe-action/actions/report.yaml
directory: ..
query: in one line
args:
  arg_note: note.txt
records:
- step: the path note.txt
  kind: read
  input: the path note.txt
  answer: /srv/demo/project/note.txt
- step: query_prompt
  kind: read
  input: query_prompt
  answer: in one line
- step: the config's system message
  kind: read
  input: the config's system message
  answer: Be brief.
- step: tag_owner
  kind: command
  command: echo facilities
  answer: |
    facilities
- step: tag_summary
  kind: read
  operator: text
  input: /srv/demo/project/note.txt
  answer: |
    The lamp flickers.
- step: system_date
  kind: read
  input: system_date
  answer: '2026-12-27'
- step: tag_summary
  kind: model
  model: scripted
  system: Be brief.
  user: 'Report to facilities on 2026-12-27, in one line: The lamp flickers.'
  answer: A lamp needs repair.
- step: tag_saved
  kind: effect
  operator: file:report.txt:append
  input: A lamp needs repair.
  answer: A lamp needs repair.
result: 'Saved: A lamp needs repair.'
