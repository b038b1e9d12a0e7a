# intently run review-staged.yaml
# It exits with 3 if it finds anything, so it can be a pre-commit hook.
version: 0.0.2
name: review-staged
about: Reviews each staged file, and lists the files that have findings
exit_when: 'is:empty:not'

actions:
  # With -z, git does not put unusual names in quotes.
  - tag: tag_staged
    run: cmd
    action: git diff --cached --name-only --diff-filter=d -z

  - tag: tag_files
    run: value
    val:
      - {name: file, data: tag_staged, mods: "split:\0|grep:.", each: items}
    action: '{file}'

  - tag: tag_diffs
    run: cmd
    val:
      - {name: file, data: tag_files, each: items}
    action: git diff --cached --no-color -- ':(top,literal)'{file}

  # It has no `on_error: skip`, because a file that was not reviewed must not pass as clean.
  - tag: tag_findings
    about: Reviewing the files
    run: small
    reply: {type: array, items: {type: string}}
    attempts: 3
    val:
      - {name: diff, data: tag_diffs, each: items}
    action: |
      List the bugs that this change adds, one sentence for each. If it adds none, give an empty list.

      {diff}

  - tag: tag_pairs
    run: value
    zip: true
    val:
      - {name: file, data: tag_files, each: items}
      - {name: findings, data: tag_findings, each: items}
    action: '{file}: {findings}'

  - tag: tag_report
    run: value
    val:
      - {name: report, data: tag_pairs, mods: 'grep:\[\]$:not|join'}
    action: '{report}'
