"""The child process, in which a compiled program runs."""
