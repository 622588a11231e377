"""Trains the OCR model in `data/ocr/`. Its model card gives the commands."""
