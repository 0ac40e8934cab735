"""Recall by proposition: `facts`, and the gates of the default search."""
