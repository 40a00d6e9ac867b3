"""Which tables a file holds, and which of its columns is which."""
