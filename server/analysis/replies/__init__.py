"""Reads a model's reply, for both languages: it gives the value that a person would read, or says why not."""
