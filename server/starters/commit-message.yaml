version: 0.0.2
name: commit-message
about: Write a commit subject for the staged changes
api:
  output: clipboard
actions:
  # The files share the room equally, and what a small change does not need goes to the others.
  - tag: tag_diff
    about: Reading the staged changes
    run: cmd
    action: |-
      git rev-parse --git-dir > /dev/null || exit 1
      staged() { git -c core.quotePath=false -c diff.relative=false diff --cached --no-color "$@"; }
      if staged --quiet; then
        echo 'Nothing is staged. Stage your changes with git add first.' >&2
        exit 1
      fi
      staged --stat=80 --stat-count=20 || exit 1
      staged --no-ext-diff --no-textconv --unified=2 |
      LC_ALL=C awk -v room=5000 -v least=250 '
        /^diff --git / {
          files++
          is_header = 1
          limit[files] = /([.-]lock(\.json|\.yaml|b)?|go\.sum|\.min\.(js|css))$/ ? least : room
        }
        /^@@/ { is_header = 0 }
        is_header && /^(index|---|\+\+\+) / { next }
        # One long line must not use up its file. The `sub` removes a character that was cut in two.
        !is_header && length($0) > (width = /^[-+]/ ? 4 * least : least) {
          $0 = substr($0, 1, width)
          sub(/[\300-\377][\200-\277]*$/, "")
          $0 = $0 " [...]"
        }
        is_cut[files] || size[files] + length($0) >= limit[files] { is_cut[files] = 1; next }
        { size[files] += length($0) + 1; line[files, ++lines[files]] = $0 }
        END {
          for (share = room; share > least; share -= 50) {
            used = 0
            for (f = 1; f <= files; f++) used += (size[f] < share ? size[f] : share)
            if (used <= room) break
          }
          for (f = 1; f <= files && shown < room; f++) {
            left = share
            for (n = 1; n <= lines[f] && length(line[f, n]) < left; n++) {
              print line[f, n]
              left -= length(line[f, n]) + 1
            }
            shown += share - left
            if (is_cut[f] || n <= lines[f]) print "[...]"
          }
        }'

  - tag: tag_message
    about: Writing the subject
    run: small
    reply:
      type: object
      properties:
        subject: {type: string}
      required: [subject]
    # A subject that is empty or starts with "Here" is asked for again.
    reg: '(?i)"subject":" *([^h" ]|h[^e]|he[^r]|her[^e]|here\w)'
    attempts: 2
    val:
      - name: diff
        data: tag_diff
        mods: trim
    action: |-
      ```diff
      {diff}
      ```

      Lines with - were removed and lines with + were added. Write the subject of a commit message for this change: one short line of plain English that starts with a verb.

  - tag: tag_line
    about: Writing the subject
    run: value
    val:
      # A label such as "Subject: ", or a line that ends in a colon, only announces the subject.
      - name: line
        data: tag_message
        mods: >-
          get:subject|strip|split:{: }
          |grep:{(?i)^\W*((sure|okay|certainly)\W+)?(here(.s| is) .*|(suggested )?commit (message|subject)|subject( line)?)\W*$}:not
          |join:{: }|split|trim|grep:{(?i)[:：]$|^(sure|okay|certainly)\W*$}:not|item:0|strip
        fail: 'matches:\w'
    action: '{line}'

  # `trim` works at both ends, so each `when` checks that it takes nothing from `Rename "a"` or `.gitignore`.
  - tag: tag_subject
    about: Writing the subject
    run: value
    val:
      - name: subject
        data: tag_line
        when: 'matches:{^"[^".][^"]*"\.?$}'
        mods: 'trim:".'
      - name: subject
        data: tag_line
        when: 'matches:{^[^.].*[^.]\.$}'
        mods: 'trim:.'
      - name: subject
        data: tag_line
    action: '{subject}'
