"""Access to the machine: files, processes, threads, the network and the environment."""
