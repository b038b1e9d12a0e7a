"""Builds the prompt of a model call, for previews and for runs."""
