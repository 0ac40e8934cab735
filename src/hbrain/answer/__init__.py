"""Answers to questions: quoted from the sources, or written from them by an LLM."""
