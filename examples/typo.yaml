# This pipeline has a typo on purpose, which `intently check examples/typo.yaml` finds.
version: 0.0.2
name: typo
about: Suggest a title
actions:
  - tag: tag_title
    run: small
    val:
      - name: text
        data: query_raw
    action: 'Write a short title for this text: {txet}'
