"""The `local` provider: an open model that llama.cpp serves in a worker process.

Only that worker imports the libraries of the `local` extra, so this package is cheap to import.
"""
