version: 0.0.2
name: grammar
about: Fix the grammar and spelling of the selected text
api:
  input: query_raw
  output: replace
actions:
  - tag: tag_corrected
    about: Correcting the text
    run: small
    val:
      - name: text
        data: query_raw
        mods: trim
    # A small model makes fewer mistakes if the task follows the text.
    action: |-
      {text}

      Rewrite the text above in correct grammar and spelling. Fix every mistake, and change nothing else.
