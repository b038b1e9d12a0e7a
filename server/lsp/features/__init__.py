"""The handlers of the standard LSP requests."""
