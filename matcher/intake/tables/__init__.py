"""A table file to rows in Matcher's terms: its header, its columns' roles, its stages and its dates."""
