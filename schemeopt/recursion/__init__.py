"""Passes on closed CPS that make a recursion call itself less."""
