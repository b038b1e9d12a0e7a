"""Decides what a run may do without asking the user."""
