"""The editor features of programs: completion, hover, navigation and quick fixes."""
