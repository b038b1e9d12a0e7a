# intently: sample = soup
# intently: sample tag_b = my sample
version: 0.0.2
name: command
about: A test
actions:
- tag: tag_a
  run: cmd
  action: echo first {q}
  val:
  - name: q
    data: query_raw
- tag: tag_b
  run: cmd
  action: echo second {x}
  val:
  - name: x
    data: tag_a
- tag: tag_c
  run: value
  action: Third {x}
  val:
  - name: x
    data: tag_b
