# A recorded run. `intently test` replays it offline, and `intently test --update` records it afresh.
version: 1
file: ../dish.ibci
directory: ..
editor:
  file: ../dish.ibci
  project: ..
records:
- step: dish.ibci:2
  kind: model
  model: scripted
  system: |-
    You carry out one step of an IBC-Inter program. The program reads your reply, so give just what is asked for.
    At the very end, write ANSWER: and then your brief final answer.
  user: Name a dish
  answer: NAME A DISH
- step: dish.ibci:3
  kind: model
  model: scripted
  system: |-
    You carry out one step of an IBC-Inter program. The program reads your reply, so give just what is asked for.
    At the very end, write ANSWER: and then your brief final answer.
  user: Cook NAME A DISH
  answer: COOK NAME A DISH
result: |
  COOK NAME A DISH
...
