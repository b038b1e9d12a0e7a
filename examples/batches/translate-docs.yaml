# intently run translate-docs.yaml docs --arg_language French
version: 0.0.2
name: translate-docs
about: Translates each Markdown file of a folder into translated/LANGUAGE/

args:
  - {name: arg_language, input: string, default: German, help: The language to translate into}

actions:
  - tag: tag_folder
    run: value
    val:
      - {name: folder, data: query_raw, mods: 'resolve:dir', fail: 'is:empty:not'}
    action: '{folder}'

  - tag: tag_paths
    run: value
    val:
      - {name: path, data: tag_folder, mods: 'scan|grep:\.md$', each: items}
    action: '{path}'

  # `scan` gives full paths, and `save` needs them without the folder.
  - tag: tag_names
    run: value
    val:
      - {name: name, data: tag_paths, mods: 'replace:{tag_folder}/:', each: items}
    action: '{name}'

  - tag: tag_translations
    about: Translating the pages
    run: small
    zip: true
    reg: '\S'
    attempts: 2
    on_error: skip
    save: 'translated/{language}/{name}'
    val:
      - {name: name, data: tag_names, each: items}
      - {name: page, data: tag_paths, mods: 'text', each: items}
      - {name: language, data: arg_language}
    action: |
      Translate this Markdown page into {language}. Keep its code and links as they are.
      Reply with the translation only.

      {page}

  # `zip` leaves out the names of the pages that were skipped.
  - tag: tag_saved
    run: value
    zip: true
    val:
      - {name: name, data: tag_names, each: items}
      - {name: translation, data: tag_translations, each: items}
      - {name: language, data: arg_language}
    action: 'translated/{language}/{name}'
