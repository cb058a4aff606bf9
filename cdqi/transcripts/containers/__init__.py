"""Each kind of file that can hold a transcript, opened as lines or as records."""
