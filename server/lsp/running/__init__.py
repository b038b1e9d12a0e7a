"""Runs workflows for the editor, and delivers their results to it."""
