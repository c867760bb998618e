"""Continuation-passing style, and the passes that shape its loops."""
