"""The editor features of pipelines: completion, hover, navigation and quick fixes."""
