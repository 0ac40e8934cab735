"""Models that run outside Python: their downloads and their runtimes."""
