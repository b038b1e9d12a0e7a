# A recorded run. `intently test` replays it offline, and `intently test --update` records it afresh.
version: 1
file: ../chain.yaml
directory: ..
query: soup
samples:
  tag_b: my sample
records:
- step: the config's system message
  kind: read
  input: the config's system message
  answer: Be brief.
- step: tag_c
  kind: model
  model: scripted
  system: Be brief.
  user: Third my sample
  answer: THIRD MY SAMPLE
- step: tag_a
  kind: model
  model: scripted
  system: Be brief.
  user: First soup
  answer: FIRST SOUP
result: FIRST SOUP
