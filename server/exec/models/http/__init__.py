"""How adapters talk HTTP: connections, credentials, event streams and errors."""
