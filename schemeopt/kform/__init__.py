"""K-normal form: every intermediate value has a name and a type, and every check is explicit."""
