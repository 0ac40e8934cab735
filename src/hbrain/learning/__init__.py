"""What a memory learns from use: hits, feedback, and their consolidation into revisions."""
