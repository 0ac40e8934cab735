"""Chinese and English: sentences, terms, names and dependency trees."""
