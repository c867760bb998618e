"""From syntax objects to the core tree: scopes, macros and the special forms."""
