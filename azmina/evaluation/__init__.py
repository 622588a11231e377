"""Scoring an archive's vectors as the paper did: analogies, similarity and a sweep of settings."""
