"""From C to a binary: compiling, linking, and remembering what was built."""
