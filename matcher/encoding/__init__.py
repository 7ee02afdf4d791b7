"""Text in; one vector per segment out."""
