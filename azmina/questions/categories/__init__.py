"""Sorting an archive's words into the user's categories, from a few examples of each."""
