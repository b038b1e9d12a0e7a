# intently: sample = soup
# intently: sample tag_b = my sample
version: 0.0.2
name: chain
about: A test
actions:
- tag: tag_a
  run: small
  action: First {q}
  val:
  - name: q
    data: query_raw
- tag: tag_b
  run: small
  action: Second {x}
  val:
  - name: x
    data: tag_a
- tag: tag_c
  run: small
  action: Third {x}
  val:
  - name: x
    data: tag_b
