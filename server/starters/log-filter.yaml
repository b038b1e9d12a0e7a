version: 0.0.2
name: log-filter
about: Show the lines of a log that are about what you ask for; equal lines are listed once
args:
  - name: arg_file
    short: f
    input: path
    help: The log file
api:
  input: query_prompt
  output: dialog
  args:
    arg_file: query_file_path
actions:
  - tag: tag_lines
    about: Reading the log
    run: value
    val:
      - name: line
        data: arg_file
        mods: 'text|split|grep:\S|uniq'
        each: items
    action: '{line}'

  # The model gives only a verdict, so it cannot change a line.
  - tag: tag_verdicts
    about: Checking the lines
    run: small
    reply: bool
    attempts: 2
    on_error: skip
    temperature: 0
    val:
      - name: topic
        data: query_prompt
        mods: trim
      - name: line
        data: tag_lines
        mods: trim
        each: items
    # The line comes last, so that a server can reuse its work on the words before it.
    action: |-
      Decide whether a line of a log is about this topic: {topic}

      The line:
      {line}

  - tag: tag_judged
    about: Collecting the lines
    run: value
    zip: true
    val:
      - name: verdict
        data: tag_verdicts
        each: items
      - name: line
        data: tag_lines
        each: items
    action: "{verdict}\n{line}"

  # The fence makes an editor show plain text. It is long, so that no line of the log closes it.
  - tag: tag_matches
    about: Collecting the lines
    run: value
    val:
      # A line holds no line end, so `replace` removes only the verdict.
      - name: lines
        data: tag_judged
        mods: "grep:^true|replace:{true\n}:|join"
    action: |-
      ````````````````text
      {lines}
      ````````````````
