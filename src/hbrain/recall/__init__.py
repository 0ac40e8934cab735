"""The array index, and the ways to recall from it."""
