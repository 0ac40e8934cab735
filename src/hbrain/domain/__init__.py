"""Plain data and vocabulary. Nothing here does I/O."""
