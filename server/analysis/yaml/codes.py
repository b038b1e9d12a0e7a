from ..diagnostics import Code


class YamlCode(Code):
    YAML_SYNTAX = "error", "The text is not valid YAML."
    DUPLICATE_KEY = "error", "A key is repeated."
    MISSING_KEY = "error", "A required key is missing."
    UNKNOWN_KEY = "warning", "A key is not known, and is ignored. Directly under `api` it is an error."
    WRONG_TYPE = "error", "A value is of the wrong kind, such as a list where text belongs."
    BAD_VALUE = "error", "A value is blank, out of range, or not one of the allowed words."
    NEWER_VERSION = (
        "warning",
        "The file has a newer `version` than we know. It is read as the newest known one.",
    )
    OLD_FORMAT = "error", "The file uses an older format. An old key is ignored, so it is only a warning."
