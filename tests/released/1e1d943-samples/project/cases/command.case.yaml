# A recorded run. `intently test` replays it offline, and `intently test --update` records it afresh.
version: 1
file: ../command.yaml
directory: ..
query: soup
samples:
  tag_b: my sample
records:
- step: tag_a
  kind: command
  command: echo first 'soup'
  answer: |
    first soup
result: |
  first soup
...
