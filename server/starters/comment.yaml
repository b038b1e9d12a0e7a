version: 0.0.2
name: comment
about: Put a one-line comment above the selected code
args:
  - name: arg_file
    short: f
    input: string
    default: ''
    help: The name of the code's file, whose extension chooses the comment marker
api:
  input: query_raw
  output: replace
  args:
    arg_file: query_file_path
actions:
  # The model writes only the sentence, so it cannot change the code.
  - tag: tag_summary
    about: Writing the comment
    run: small
    reply:
      type: object
      properties:
        summary: {type: string}
      required: [summary]
    # A summary that is empty or starts with "Here" is asked for again.
    reg: '(?i)"summary":" *([^h" ]|h[^e]|he[^r]|her[^e]|here\w)'
    attempts: 2
    val:
      - name: code
        data: query_raw
    action: |-
      ```
      {code}
      ```

      Give a summary of what this code does, in one short sentence. Start with a verb.

  - tag: tag_opened
    about: Adding the comment
    run: value
    val:
      # The first marker whose `when` passes wins. `take:0|default:X` turns any value into X.
      - name: marker
        data: arg_file
        when: 'matches:{(?i)\.(c|cc|cpp|cs|dart|go|h|hpp|java|[cm]?[jt]sx?|kts?|less|php|rs|scala|scss|swift|zig)$}'
        mods: 'take:0|default://'
      - name: marker
        data: arg_file
        when: 'matches:{(?i)\.(hs|lua|sql)$}'
        mods: 'take:0|default:--'
      - name: marker
        data: arg_file
        when: 'matches:{(?i)\.(x?html?|md|svg|xml|xsd|xslt?)$}'
        mods: 'take:0|default:<!--'
      - name: marker
        data: arg_file
        when: 'matches:{(?i)\.css$}'
        mods: 'take:0|default:/*'
      - name: marker
        data: '#'
      # A line that ends in a colon only announces the summary.
      - name: summary
        data: tag_summary
        mods: 'get:summary|strip|split|trim|grep:{:$}:not|item:0|trim:"#/'
        fail: 'is:empty:not'
    action: '{marker} {summary}'

  - tag: tag_commented
    about: Adding the comment
    run: value
    val:
      # The sentence must not end its own comment.
      - name: comment
        data: tag_opened
        when: 'matches:^<!--'
        mods: 'replace:--:–|replace:<!–:<!--'
      - name: comment
        data: tag_opened
        when: 'matches:^/\*'
        mods: 'replace:*/:* /'
      - name: comment
        data: tag_opened
      - name: end
        data: tag_opened
        when: 'matches:^<!--'
        mods: 'take:0|default:{ -->}'
      - name: end
        data: tag_opened
        when: 'matches:^/\*'
        mods: 'take:0|default:{ */}'
      - name: end
        data: ''
      - name: code
        data: query_raw
    action: |-
      {comment}{end}
      {code}
