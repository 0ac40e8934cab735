"""A semantic memory for Chinese and English documents."""
