"""One module for each kind of file, with a function `read(data, options)` that returns it as Markdown."""
