"""Documents to a numbered corpus and its vocabulary."""
