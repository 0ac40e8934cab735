"""Take a space out of its store: whole, to be restored, or as a graph for other tools."""
