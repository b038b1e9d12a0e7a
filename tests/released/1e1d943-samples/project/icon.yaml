version: 0.0.2
name: icon
about: A test
actions:
- tag: tag_out
  run: vision
  action: Describe {image}
  val:
  - name: image
    data: query_image
