# A recorded run. `intently test` replays it offline, and `intently test --update` records it afresh.
version: 1
file: ../survey.ibci
directory: ..
query: the selection
setup:
  plugins:
  - ../tool.py
records:
- step: survey.ibci:1
  kind: read
  call: import tool
  answer:
    LIMIT: 3
    pair: ‹a function›
- step: survey.ibci:19
  kind: read
  call: file.read
  arguments:
  - note.txt
  answer: |
    The lamp flickers.
- step: input
  kind: read
  call: input
  answer: Sam
- step: survey.ibci:20
  kind: read
  call: math.randint
  arguments:
  - 1
  - 1000000
  answer: 784761
- step: survey.ibci:20
  kind: read
  call: time.now
  answer: 1798378912.9482074
- step: survey.ibci:20
  kind: effect
  call: tool.pair
  arguments:
  - 3
  answer:
    value:
      $tuple:
      - 3
      - $pairs:
        - - 2
          - two
    $printed: |
      from the plugin
- step: survey.ibci:22
  kind: read
  call: file.read
  arguments:
  - missing.txt
  error: /srv/demo/project/missing.txt does not exist. Paths start at the entry file's folder.
- step: survey.ibci:27
  kind: model
  model: scripted
  system: |-
    You carry out one step of an IBC-Inter program. The program reads your reply, so give just what is asked for.

    Output format:
    Reply with an integer and nothing else.
    Current intents:
    - Be exact.
    At the very end, write ANSWER: and then your brief final answer.
  user: 'Count the lamps: The lamp flickers.'
  answer: a few
- step: survey.ibci:27
  kind: model
  model: scripted
  system: |-
    You carry out one step of an IBC-Inter program. The program reads your reply, so give just what is asked for.

    Output format:
    Reply with an integer and nothing else.

    Your last attempt could not be used. This time: Use digits.
    Current intents:
    - Be exact.
    At the very end, write ANSWER: and then your brief final answer.
  user: 'Count the lamps: The lamp flickers.'
  answer: 'Let me count. ANSWER: 2'
- step: survey.ibci:30
  kind: model
  model: scripted
  system: |-
    You carry out one step of an IBC-Inter program. The program reads your reply, so give just what is asked for.

    Output format:
    Reply with a number and nothing else.
    Current intents:
    - Be exact.
    At the very end, write ANSWER: and then your brief final answer.
  user: 'Estimate the hours: The lamp flickers.'
  answer: 'ANSWER: 1.5'
- step: survey.ibci:31
  kind: model
  model: scripted
  system: |-
    You carry out one step of an IBC-Inter program. The program reads your reply, so give just what is asked for.

    Output format:
    Reply with true or false and nothing else.
    Current intents:
    - Be exact.
    At the very end, write ANSWER: and then your brief final answer.
  user: 'Is it urgent: The lamp flickers.'
  answer: 'false'
- step: survey.ibci:32
  kind: model
  model: scripted
  system: |-
    You carry out one step of an IBC-Inter program. The program reads your reply, so give just what is asked for.

    Output format:
    Reply with a JSON object and nothing else.
    Current intents:
    - Be exact.
    At the very end, write ANSWER: and then your brief final answer.
  user: 'Give the facts: The lamp flickers.'
  answer: '{"room": 4}'
- step: survey.ibci:33
  kind: model
  model: scripted
  system: |-
    You carry out one step of an IBC-Inter program. The program reads your reply, so give just what is asked for.

    Output format:
    Reply with exactly one of these names and nothing else: CALM, ANGRY.
    Current intents:
    - Be exact.
    At the very end, write ANSWER: and then your brief final answer.
  user: 'Name the mood: The lamp flickers.'
  answer: CALM
- step: survey.ibci:7
  kind: model
  model: scripted
  system: |-
    You write headlines.

    Pay particular attention to the following:
    - Be exact.
    At the very end, write ANSWER: and then your brief final answer.
  user: Write a headline for The lamp flickers.
  answer: |-
    Short is best.
    ANSWER: Lamp flickers
- step: survey.ibci:14
  kind: model
  model: scripted
  system: |-
    Pay particular attention to the following:
    - Be exact.

    Reply with a JSON array and nothing else.
    At the very end, write ANSWER: and then your brief final answer.
  user: List the words of The lamp flickers.
  answer: '["The", "lamp"]'
- step: survey.ibci:38
  kind: model
  system: ''
  user: Is ice cold? Reply with one word.
  error: 'scripted (ollama at http://127.0.0.1:34899): The reply stopped at the length limit. Raise the node''s `num_predict` (now 50), and `num_ctx`, which holds prompt and reply.'
- step: child.ibci:1
  kind: model
  model: scripted
  system: |-
    You carry out one step of an IBC-Inter program. The program reads your reply, so give just what is asked for.
    At the very end, write ANSWER: and then your brief final answer.
  user: Greet the visitor.
  answer: Hello.
- step: survey.ibci:40
  kind: effect
  call: file.write
  arguments:
  - survey.txt
  - The lamp flickers.
- step: survey.ibci:41
  kind: effect
  call: file.remove
  arguments:
  - survey.txt
- step: editor.file
  kind: read
  call: editor.file
  answer: ''
- step: the result for `dialog`
  kind: effect
  call: the result for `dialog`
  arguments:
  - the selection
result: |
  from the plugin
  Sam True True (3, {"2": two})
  no such file
  2 1.5 False {"room": 4} True
  Lamp flickers
  [The, lamp]
  REASONING_MODEL
  Hello.
...
