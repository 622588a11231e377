"""Dates as they are printed, typed and put in file names, turned into Gregorian ISO dates."""
