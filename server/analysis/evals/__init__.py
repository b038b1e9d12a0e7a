"""The pure parts of `intently eval`: its data, what counts as right, and what the counts show."""
