"""Watch the meaning of a word change across a newspaper archive."""
