"""Digests as people see them: the stored summaries, with their decisions applied and their nodes linked."""
