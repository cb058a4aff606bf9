"""Stored results as files: the HTML report and exports. Nothing here asks a model."""
