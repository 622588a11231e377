"""Scans to ALTO."""
