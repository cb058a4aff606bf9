"""Transcripts in XML, and the corpora that are published around them."""
