# intently run classify-tickets.yaml tickets.csv > classified.csv
version: 0.0.2
name: classify-tickets
about: Adds a kind to each ticket of a CSV file that has the column `text`

actions:
  - tag: tag_tickets
    run: value
    val:
      - {name: ticket, data: query_raw, mods: 'text|csv', each: items}
    action: '{ticket}'

  - tag: tag_kinds
    about: Reading the tickets
    run: small
    reply: [bug, billing, feature, other]
    attempts: 2
    on_error: skip
    val:
      - {name: text, data: tag_tickets, mods: 'get:text', each: items}
    action: |
      What kind of support ticket is this?

      {text}

  # The whole row goes in as JSON, so quotes and line ends in a ticket stay intact.
  - tag: tag_rows
    run: value
    zip: true
    val:
      - {name: ticket, data: tag_tickets, each: items}
      - {name: kind, data: tag_kinds, each: items}
    action: '{"ticket": {ticket}, "kind": "{kind}"}'

  - tag: tag_table
    run: value
    val:
      - {name: table, data: tag_rows, mods: 'format:csv'}
    action: '{table}'
