"""A corpus to vectors for each period, and to the map."""
