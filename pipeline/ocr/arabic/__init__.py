"""Azmina's own engine for Arabic print: sheet, lines, strips, network, words, order."""
