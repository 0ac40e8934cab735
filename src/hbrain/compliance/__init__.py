"""Rules that run: find those that bear on a situation, and judge it by them."""
