"""How the rankers compare, and where they put things."""
