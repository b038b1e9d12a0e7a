"""Loads the Python plugins that a program imports."""
