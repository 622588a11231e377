"""Text as Azmina counts it: documents, words, periods, and the corpus that they make."""
