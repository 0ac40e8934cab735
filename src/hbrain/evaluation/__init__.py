"""Score a `Memory` on labelled questions."""
