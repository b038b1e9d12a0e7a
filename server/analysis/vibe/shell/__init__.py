"""Puts values into shell commands so that the shell never runs them."""
