"""From source text to the core tree: reading, macros, libraries and linking."""
