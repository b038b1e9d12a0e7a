"""Turns a YAML tree into a pipeline whose parts know their positions."""
