version: 0.0.2
name: review
about: Name the most likely bug in the selected code
api:
  input: query_raw
  output: dialog
actions:
  - tag: tag_review
    about: Reviewing the code
    run: small
    val:
      - name: code
        data: query_raw
    action: |-
      ```
      {code}
      ```

      Review this code. In two or three sentences, say what is most likely to go wrong when it runs, and how to fix that. Do not write code.
