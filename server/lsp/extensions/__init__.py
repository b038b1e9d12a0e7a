"""Our own requests and commands. `docs/protocol.md` describes them."""
