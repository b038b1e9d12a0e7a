"""Data-flow analysis: which intents and values can reach each model call."""
