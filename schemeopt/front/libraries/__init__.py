"""Finding, expanding, importing and caching libraries."""
