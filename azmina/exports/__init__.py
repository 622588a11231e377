"""Files for a lecture, a journal or a spreadsheet."""
