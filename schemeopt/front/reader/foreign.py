"""Where other Scheme systems' notation ends, so that the reader can pass over it.

Most of it, such as #:key, #!optional and ##car, ends as any word does. This file has the rest.
runtime/io/reader/foreign.c follows the same rules.
"""

from __future__ import annotations

import re

# These may hold brackets, quotation marks and semicolons that mean nothing.
_LITERAL = r"""(?sx)
    \#/ (?: [^\\/\r\n] | \\[^\r\n] )*+ /                        # a regular expression
  | \#\[ (?: \[:[a-z]++:\] | [^\\\]\r\n] | \\[^\r\n] )*+ \]     # a set of characters
  | \#\{ [^}]*+ \}                                              # a symbol
  | \#> .*? <\#                                                 # C code
  | \#<[<\#] (?P<tag>[^\r\n]++) .*? [\r\n] (?P=tag) (?![^\r\n]) # lines up to the tag's own
"""


def foreign_literal_end(text: str, start: int) -> int | None:
    """The offset after the closing mark, if one of the literals above begins at `start`.

    A word may follow it, as the flags of #/a/i do.
    """
    if not text.startswith(("#/", "#[", "#{", "#>", "#<"), start):
        return None
    literal = re.compile(_LITERAL).match(text, start)
    return literal.end() if literal else None


def is_foreign_prefix(word: str, following: str) -> bool:
    """Does an unknown word that starts with # belong to the list or string that touches it?

    It does in #vu8(1), #hash() and #rx"a", but a keyword or a name stands alone.
    """
    return following in ("(", '"') and not word.startswith(("#:", "#!", "##"))
