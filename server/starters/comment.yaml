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

  - tag: tag_line
    about: Adding the comment
    run: value
    val:
      # A CR would end the comment too. A label such as "Summary: ", or a line that ends in a colon, only
      # announces the summary.
      - name: line
        data: tag_summary
        mods: "get:summary|strip|replace:{\r}:{\n}|split:{: }\
          |grep:{(?i)^\\W*((sure|okay|certainly)\\W+)?(here(.s| is) .*|summary)\\W*$}:not\
          |join:{: }|split|trim|grep:{(?i)[:：]$|^(sure|okay|certainly)\\W*$}:not|item:0"
        fail: 'matches:\w'
    action: '{line}'

  - tag: tag_parts
    about: Adding the comment
    run: value
    val:
      # The first marker whose `when` passes wins. `take:0|default:X` turns any value into X.
      - name: marker
        data: arg_file
        when: 'matches:{(?i)\.(c|cc|cpp|cs|cxx|dart|go|gradle|groovy|h|hpp|java|[cm]?[jt]sx?|kts?|less|php|proto|rs|s[ac]ss|scala|swift|zig)$}'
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
      # The model's own quotes or markers go. `trim` works at both ends, so each `when` checks that it takes
      # nothing from `Prints "a"` or `Compiles C#`.
      - name: summary
        data: tag_line
        when: 'matches:{^"[^"]*"$}'
        mods: 'trim:"'
      - name: summary
        data: tag_line
        when: 'matches:{^(#|//+|--) \w.*[^#/-]$}'
        mods: 'trim:#/-'
      - name: summary
        data: tag_line
        when: 'matches:{^(/\*+|<!--) *\w.*[\w.] *(\*/|-->)$}'
        mods: 'trim:/*<!->'
      - name: summary
        data: tag_line
    action: "{marker}\n{summary}"

  - tag: tag_commented
    about: Adding the comment
    run: value
    val:
      - name: marker
        data: tag_parts
        mods: 'split|item:0'
      # The sentence must not end its own comment. In PHP, `?>` does that.
      - name: summary
        data: tag_parts
        when: 'matches:^<!--'
        mods: 'split|item:1|replace:--:–'
      - name: summary
        data: tag_parts
        when: 'matches:^/\*'
        mods: 'split|item:1|replace:*/:* /'
      - name: summary
        data: tag_parts
        when: 'matches:^//'
        mods: 'split|item:1|replace:?>:? >'
      - name: summary
        data: tag_parts
        mods: 'split|item:1'
      - name: end
        data: tag_parts
        when: 'matches:^<!--'
        mods: 'take:0|default:{ -->}'
      - name: end
        data: tag_parts
        when: 'matches:^/\*'
        mods: 'take:0|default:{ */}'
      # In C and in a Makefile, a final backslash would make the next line part of the comment.
      - name: end
        data: tag_parts
        when: 'matches:\x5C$'
        mods: 'take:0|default:.'
      - name: end
        data: ''
      - name: code
        data: query_raw
    action: |-
      {marker} {summary}{end}
      {code}
