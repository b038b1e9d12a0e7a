version: 0.0.2
name: explain
about: Explain what the selected code does
api:
  input: query_raw
  output: dialog
actions:
  - tag: tag_explanation
    about: Explaining the code
    run: small
    val:
      - name: code
        data: query_raw
    action: |-
      ```
      {code}
      ```

      Explain in two or three sentences what this code does.
