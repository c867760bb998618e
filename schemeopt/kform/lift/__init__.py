"""Lambda lifting on K-normal form."""
