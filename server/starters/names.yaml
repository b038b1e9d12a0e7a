version: 0.0.2
name: names
about: Suggest names for the selected code
api:
  input: query_raw
  output: dialog
actions:
  - tag: tag_ideas
    about: Thinking of names
    run: small
    reply:
      type: array
      items: {type: string}
    # A list without one identifier is asked for again.
    reg: '"`?[\p{L}_]\w*(\(\))?`?"'
    attempts: 2
    val:
      - name: code
        data: query_raw
    action: |-
      ```
      {code}
      ```

      List five different descriptive identifiers that this code could be named.

  # The fence makes an editor show plain text, in which `_` is not emphasis.
  - tag: tag_names
    about: Collecting the names
    run: value
    val:
      - name: names
        data: tag_ideas
        mods: 'split:","|trim:[]"`()|grep:^[\p{{L}}_]\w*$|uniq|take:5|join'
        fail: 'is:empty:not'
    action: |-
      ```text
      {names}
      ```
