"""One module for each family of commands. `cli/app.py` lists them."""
