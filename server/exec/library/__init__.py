"""Finds and loads workflows, by name or by path."""
