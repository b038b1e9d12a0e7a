"""The runtime that compiled programs call. It runs in its own process, on one thread."""
