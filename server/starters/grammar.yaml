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
    # Without the example, a small model hands the text back as it is, or rewords it.
    action: |-
      Correct the grammar and spelling mistakes.

      Text: She dont like when peoples is late. It make her angrier then me.
      Corrected: She doesn't like it when people are late. It makes her angrier than me.

      Text: {text}
      Corrected:
