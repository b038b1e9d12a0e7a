"""The state of the server: the connection, the open documents and their analyses."""
