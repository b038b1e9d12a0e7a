"""Parses text into a syntax tree, one chunk at a time."""
