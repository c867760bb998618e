"""From source text to syntax objects."""
