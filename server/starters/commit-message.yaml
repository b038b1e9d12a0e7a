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
      if git diff --cached --quiet; then
        echo 'Nothing is staged. Stage your changes with git add first.' >&2
        exit 1
      fi
      git diff --cached --no-color --stat=80 --stat-count=20 || exit 1
      git -c core.quotePath=false diff --cached --no-color --no-ext-diff --no-textconv --unified=2 |
      LC_ALL=C awk -v room=5000 -v least=250 '
        /^diff --git / {
          files++
          is_header = 1
          limit[files] = /([.-]lock(\.json|\.yaml|b)?|go\.sum|\.min\.(js|css))$/ ? least : room
        }
        /^@@/ { is_header = 0 }
        is_header && /^(index|---|\+\+\+) / { next }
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

  - tag: tag_subject
    about: Writing the subject
    run: value
    val:
      # A line that ends in a colon only announces the subject.
      - name: subject
        data: tag_message
        mods: 'get:subject|strip|split|trim|grep:{:$}:not|item:0|trim:".'
        fail: 'is:empty:not'
    action: '{subject}'
