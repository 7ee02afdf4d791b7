"""Files in; jobs, candidates and applications out."""
