"""The parent process: starts a program's process and answers its requests."""
