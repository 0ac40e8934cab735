"""Text to `Reading`."""
