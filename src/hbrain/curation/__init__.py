"""What a memory makes of its documents together: digests, conflicts, merges and changes of mind."""
