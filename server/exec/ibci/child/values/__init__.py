"""The built-in scalars and containers, and their conversions from and to text."""
