"""The offline half: sources -> text -> vectors -> coordinates -> library."""
