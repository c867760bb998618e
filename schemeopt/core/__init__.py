"""The core tree, and the passes on it that run around cp0."""
