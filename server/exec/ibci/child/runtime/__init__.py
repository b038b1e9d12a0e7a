"""What compiled programs call. It runs in a process of its own, on one thread."""
