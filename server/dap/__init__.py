"""The Debug Adapter Protocol, over standard input and output or inside the language server."""
