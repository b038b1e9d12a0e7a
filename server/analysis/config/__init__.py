"""The settings that a config holds, and the providers that it can name."""
