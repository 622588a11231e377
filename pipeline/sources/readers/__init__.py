"""A module for each format, named as in `formats.py`, and the parsing that they share."""
