version: 0.0.2
name: report
about: Write a report on a note
args:
  - name: arg_note
    input: path
actions:
  - tag: tag_owner
    run: cmd
    action: echo facilities
  - tag: tag_summary
    run: small
    val:
      - name: note
        data: arg_note
        mods: text|trim
      - name: owner
        data: tag_owner
        mods: trim
      - name: day
        data: system_date
      - name: wish
        data: query_prompt
    action: 'Report to {owner} on {day}, {wish}: {note}'
  - tag: tag_saved
    run: value
    val:
      - name: summary
        data: tag_summary
        mods: file:report.txt:append
    action: 'Saved: {summary}'
