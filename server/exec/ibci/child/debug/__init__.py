"""The debugger's part of a program's process. A run without the debugger does not load it."""
