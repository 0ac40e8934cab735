"""The search index: arrays that follow the store's change log, one way, and can be rebuilt from it."""
