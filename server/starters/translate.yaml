version: 0.0.2
name: translate
about: Translate the selected text
args:
  - name: arg_language
    short: l
    input: string
    default: English
    remember: true
    help: The language to translate into
api:
  input: query_raw
  output: replace
actions:
  - tag: tag_translation
    about: Translating
    run: small
    val:
      - name: language
        data: arg_language
      - name: text
        data: query_raw
        mods: trim
    action: |-
      Translate this text into {language}.

      {text}
