"""Text as vectors: transformer encodings, cached by content, and TF-IDF."""
