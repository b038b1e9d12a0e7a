"""The gettext catalogues of our messages, one for each language."""
