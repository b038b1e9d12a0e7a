"""Analyses source text. This package uses no I/O, no LSP types and no asyncio."""
