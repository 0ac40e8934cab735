"""The jobs that add, read again and forget."""
