"""Reads files, folders and web pages for the read operators."""
